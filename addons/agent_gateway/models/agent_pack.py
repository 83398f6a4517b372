"""The extension point: a pack is a model named ``agent.pack.NAME`` that inherits this one."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from odoo import models

from ..kernel.core.canonical import Json
from ..kernel.declarations import catalogue
from ..kernel.declarations.document import Document
from ..kernel.declarations.part import Part
from ..kernel.declarations.preset import Preset
from ..kernel.declarations.profile import Profile
from ..kernel.declarations.tool import Reads, Tool, all_reads, decorated
from ..kernel.executor.operation import Operation
from ..kernel.orm.types import Records
from ..kernel.scope.call import Call


class Pack(models.AbstractModel):
    _name = "agent.pack"
    _description = "Agent Pack"

    _spec: Document | None = None

    def init(self) -> None:
        """Fail while the addon is being installed, which is then rolled back."""
        bases = ("agent.pack", "agent.document")
        if self._name not in bases and not self._name.startswith(catalogue.PREFIX):
            raise ValueError(f"The name of the pack {self._name} must begin {catalogue.PREFIX}")
        catalogue.gather(self.env)

    def _presets(self) -> dict[str, Preset]:
        """This pack's presets, and its parts of other packs' presets, by name."""
        return {}

    def _profiles(self) -> list[Profile]:
        """What this pack's models mean, and its parts of other packs' profiles."""
        return []

    def _operations(self) -> dict[str, Callable[[str, Json], Operation[Call]]]:
        """This pack's kinds of change, by their ``op``. Each takes the model and the payload."""
        return {}

    def _parts(self) -> list[Part]:
        """What this pack's tools add to the replies of others."""
        return []

    def _summaries(self) -> dict[str, str]:
        """What each tool is for, by its name, in the language of an administrator."""
        return {}

    def _model_labels(self) -> dict[str, str]:
        """Plain names for the agent's page, where Odoo's own would puzzle a reader."""
        return {}

    def _page_remarks(self, document: Json) -> list[str]:
        """What a policy key of this pack's addon means, for the agent's page."""
        return []

    def _list_action(self, action: Json, records: Records) -> Json:
        """The window that a ``list_url`` opens, where a model's usual list lacks its buttons."""
        return action

    def _summary(self, tool: Tool) -> str:
        return self._summaries().get(tool.name, tool.description)

    def _further_reads(self, tool: str) -> Mapping[str, Reads]:
        """What a tool reads besides its declaration, where an addon extends this pack."""
        return {}

    def _declared_tools(self) -> list[Tool]:
        return decorated(type(self))

    def _tools(self) -> list[Tool]:
        return [
            replace(tool, reads=all_reads(tool.reads, self._further_reads(tool.name)))
            for tool in self._declared_tools()
        ]
