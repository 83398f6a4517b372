"""A tool: a decorated private method of a pack."""

import enum
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..core.arguments import Arguments
from ..core.canonical import Json
from ..core.schema import brief

Method = TypeVar("Method", bound=Callable[..., Any])


class Level(enum.IntEnum):
    """There is no level 2: confirming, delivering, invoicing, paying and deleting have no tool."""

    READ = 0
    DRAFT = 1


@dataclass(frozen=True)
class Reads:
    """What a tool with fixed fields reads of one model."""

    fields: tuple[str, ...]
    masks: Mapping[str, str] = field(default_factory=dict)
    """Those that go into the rule with these fields, and that hold for any it does not list."""
    label: str | None = None
    """The field that names a related record, if not the model's own name field."""
    optional: tuple[str, ...] = ()
    """Further fields, which are read only where a model rule lists them under ``read``."""
    totalled: bool = False
    """Whether it also works out figures from other fields. With no fields it does only that."""

    @property
    def gives_figures(self) -> bool:
        return self.totalled or not self.fields

    def __add__(self, other: "Reads") -> "Reads":
        names = tuple(dict.fromkeys((*self.fields, *other.fields)))
        masks, optional = {**self.masks, **other.masks}, (*self.optional, *other.optional)
        totalled = self.gives_figures or other.gives_figures
        return Reads(names, masks, self.label or other.label, optional, totalled)


def all_reads(*declared: Mapping[str, Reads]) -> dict[str, Reads]:
    """Several declarations as one. The first model stays first."""
    total: dict[str, Reads] = {}
    for reads in declared:
        for model, own in reads.items():
            total[model] = total[model] + own if model in total else own
    return total


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    level: Level
    description: str
    method: str
    arguments: Arguments
    result: Json
    reads: Mapping[str, Reads] = field(default_factory=dict)
    supports: tuple[str, ...] = ()
    creates: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    needs: tuple[str, ...] | None = None
    by_name: bool = False
    show: str | None = None
    destructive: bool = False
    heavy: bool = False
    title: str = ""
    pack: str = ""
    """The model that has the method. The catalogue fills it in."""

    def __post_init__(self) -> None:
        _check(self.name, self.level, self.arguments.schema, self.show)
        if self.creates and self.level == Level.READ:
            raise ValueError(f"{self.name}: a tool that creates records is of level 1")
        if not self.method.startswith("_"):
            raise ValueError(f"{self.name}: Odoo exposes {self.method} over RPC; make it private")

    def published(self) -> Json:
        """The tool as MCP lists it."""
        return {
            "name": self.name,
            "title": self.title or self.name.partition("_")[2].replace("_", " ").capitalize(),
            "description": self.description,
            "inputSchema": brief(self.arguments.schema),
            "outputSchema": self.result,
            "annotations": {
                "readOnlyHint": self.level is Level.READ,
                "destructiveHint": self.destructive,
                "idempotentHint": True,
                "openWorldHint": False,
            },
        }


def _check(name: str, level: Level, arguments: Json, show: str | None) -> None:
    if level not in tuple(Level):
        raise ValueError(f"{name}: only levels 0 (read) and 1 (draft or proposal) exist")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise ValueError(f"{name}: a tool's name is lower snake case, at most 40 characters")
    if "idempotency_key" in arguments["properties"] and (not show or level == Level.READ):
        raise ValueError(f"{name}: a tool with an idempotency key is of level 1 and needs `show`")


def tool(
    name: str,
    *,
    level: Level,
    arguments: Json,
    result: Json,
    reads: Mapping[str, Reads] | None = None,
    supports: tuple[str, ...] = (),
    creates: tuple[str, ...] = (),
    groups: tuple[str, ...] = (),
    needs: tuple[str, ...] | None = None,
    by_name: bool = False,
    show: str | None = None,
    destructive: bool = False,
    heavy: bool = False,
    title: str = "",
) -> Callable[[Method], Method]:
    """Declare a tool. The method's docstring is its description, and it takes a ``Call``.

    :param reads: the models and fields that it reaches through ``call.scope``, main model first.
    :param supports: models that Odoo's own code reads meanwhile. The agent never sees them.
    :param creates: models of which it creates records.
    :param groups: XML ids of groups that hold further rights which its user needs.
    :param needs: for a tool that works on the policy's model rules, the grants (read, write,
        create) of which one must exist. A policy without a tool list gets such tools.
    :param by_name: unless this is set, and the policy has to name the tool.
    :param show: a method that turns this one's result, which is stored with the idempotency key
        and should hold ids only, into the reply. A replay runs it under that day's policy.
    :param destructive: whether it can replace existing values.
    :param heavy: for a reading tool that works hard. It counts for ``calls_at_once``, as writes do.
    :param title: what a client shows to people. By default, the name without its first word.
    """
    _check(name, level, arguments, show)

    def declare(method: Method) -> Method:
        method.__dict__["agent_tool"] = Tool(
            name=name,
            level=Level(level),
            description=" ".join((inspect.getdoc(method) or "").split()),
            method=method.__name__,
            arguments=Arguments(arguments),
            result=result,
            reads=reads or {},
            supports=supports,
            creates=creates,
            groups=groups,
            needs=needs,
            by_name=by_name,
            show=show,
            destructive=destructive,
            heavy=heavy,
            title=title,
        )
        return method

    return declare


def decorated(pack: type) -> list[Tool]:
    """The tools of a class. An override keeps the declaration, unless it has its own."""
    tools: dict[str, Tool] = {}
    for cls in reversed(pack.__mro__):
        for member in filter(inspect.isfunction, vars(cls).values()):
            if declared := vars(member).get("agent_tool"):
                earlier = tools.get(declared.method, declared)
                if earlier.name != declared.name:
                    raise ValueError(
                        f"{earlier.name} and {declared.name} both have the method"
                        f" {declared.method}. Rename one, or give its addon a pack of its own."
                    )
                tools[declared.method] = declared
    return list(tools.values())
