"""The extension point: a tool is a decorated method of a model that inherits ``agent.tools``."""

import enum
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from odoo import models
from odoo.tools import ormcache

from ..core.arguments import Arguments
from ..core.canonical import Json
from ..policy.grants import Reads

Method = TypeVar("Method", bound=Callable[..., Any])


class Level(enum.IntEnum):
    """There is no level 2: confirming, delivering, invoicing, paying and deleting have no tool."""

    READ = 0
    DRAFT = 1


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    level: Level
    description: str
    method: str
    arguments: Arguments
    result: Json
    reads: Mapping[str, Reads] = field(default_factory=dict)
    groups: tuple[str, ...] = ()
    needs: tuple[str, ...] | None = None
    show: str | None = None
    destructive: bool = False

    def published(self) -> Json:
        """The tool as MCP lists it."""
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": self.arguments.schema,
            "outputSchema": self.result,
            "annotations": {
                "readOnlyHint": self.level is Level.READ,
                "destructiveHint": self.destructive,
                "idempotentHint": True,
                "openWorldHint": False,
            },
        }


def tool(
    name: str,
    *,
    level: Level,
    arguments: Json,
    result: Json,
    reads: Mapping[str, Reads] | None = None,
    groups: tuple[str, ...] = (),
    needs: tuple[str, ...] | None = None,
    show: str | None = None,
    destructive: bool = False,
) -> Callable[[Method], Method]:
    """Declare a tool. The method's docstring is its description, and it takes a ``Call``.

    :param reads: the models and fields that it reaches through ``call.scope``, main model first.
    :param groups: XML ids of groups that hold the supporting rights which its user needs.
    :param needs: for a tool that works on the policy's model rules, the grants (read, write,
        create) of which one must exist. A policy without a tool list gets such tools.
    :param show: a method that turns this one's result, which is stored with the idempotency key
        and should hold ids only, into the reply. A replay runs it under that day's policy.
    :param destructive: whether it can replace existing values.
    """
    if level not in tuple(Level):
        raise ValueError(f"{name}: only levels 0 (read) and 1 (draft or proposal) exist")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise ValueError(f"{name}: a tool's name is lower snake case, at most 40 characters")
    if "idempotency_key" in arguments["properties"] and (not show or level == Level.READ):
        raise ValueError(f"{name}: a tool with an idempotency key is of level 1 and needs `show`")

    def declare(method: Method) -> Method:
        if not method.__name__.startswith("_"):
            raise ValueError(f"{name}: Odoo exposes {method.__name__} over RPC; make it private")
        method.__dict__["agent_tool"] = Tool(
            name=name,
            level=Level(level),
            description=" ".join((inspect.getdoc(method) or "").split()),
            method=method.__name__,
            arguments=Arguments(arguments),
            result=result,
            reads=reads or {},
            groups=groups,
            needs=needs,
            show=show,
            destructive=destructive,
        )
        return method

    return declare


class AgentTools(models.AbstractModel):
    _name = "agent.tools"
    _description = "Agent Tools"

    def _all(self) -> dict[str, Tool]:
        """The installed tools by name. An override keeps the declaration unless it has its own."""
        return self._declared(len(type(self).__mro__))

    @ormcache("classes")
    def _declared(self, classes: int) -> dict[str, Tool]:
        """``classes`` grows while addons load, which keeps an early answer from being reused."""
        members = (m for cls in reversed(type(self).__mro__) for m in vars(cls).values())
        declared = (vars(m).get("agent_tool") for m in members if inspect.isfunction(m))
        return dict(sorted({found.name: found for found in declared if found}.items()))
