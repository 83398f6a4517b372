"""The rules that a tool needs. A tool is only a way to ask: the rules say what it may show."""

import copy
from collections.abc import Iterable, Iterator, Mapping

import yaml

from ..core.canonical import Json
from ..core.sentences import Joined, _lt
from ..declarations.installed import installed
from ..declarations.tool import Level, Reads, Tool, all_reads
from ..orm import twins
from ..orm.types import Env, Records
from . import denials, meaning
from .reader import Problem


def open_models(env: Env, document: Json, models: Iterable[str]) -> list[str]:
    deny = document.get("deny", denials.NO_DENIALS)
    return [
        model for model in models if model in env and not denials.model_denial(env[model], deny)
    ]


def fits_mode(tool: Tool, document: Json) -> bool:
    return tool.level is Level.READ or document.get("mode") == "read-write"


def granted_tools(env: Env, document: Json) -> list[Tool]:
    """Those that a policy names, less those that its mode or a denial takes back."""
    tools = (
        tool for name, tool in installed(env).tools.items() if name in document.get("tools", ())
    )
    return [
        tool
        for tool in tools
        if fits_mode(tool, document)
        and (not tool.reads or open_models(env, document, list(tool.reads)[:1]))
    ]


def ruled_by(env: Env, tool: Tool) -> list[str]:
    """The models that are closed to a tool without a rule. Totals and names need none."""
    shown = (
        model
        for model, reads in tool.reads.items()
        if model in env and set(reads.fields) - {meaning.profile(env[model]).lookup}
    )
    return list(dict.fromkeys([*shown, *filter(env.__contains__, tool.creates)]))


def written_by(env: Env, tool: Tool) -> list[str]:
    """The models that a tool with fixed fields writes."""
    if tool.level is Level.READ:
        return []
    named = list(tool.creates or list(tool.reads)[:1])
    spec = installed(env).documents.get(tool.pack)
    is_draft = spec and tool.name in spec.pricing_tools
    return [spec.model, spec.lines.model] if spec and is_draft else named


def essential(env: Env, tool: Tool) -> list[str]:
    """The models without whose rules a tool can do nothing at all."""
    main = (*list(tool.reads)[:1], *written_by(env, tool))
    return [model for model in ruled_by(env, tool) if model in main]


def lacking(env: Env, tool: Tool, document: Json) -> str | None:
    """Why the rules leave a granted tool no use."""
    rules = document.get("models", {})
    for model in essential(env, tool):
        if model not in rules:
            return _lt("%(tool)s needs a rule for %(model)s.", tool=tool.name, model=model)
    for model in written_by(env, tool):
        if rules.get(model, {}).get("mode") == "read-only":
            return _lt(
                "%(tool)s writes %(model)s, whose rule is read-only.", tool=tool.name, model=model
            )
    return None


def with_rules(env: Env, document: Json, tools: Iterable[Tool]) -> Json:
    """A copy of a document whose rules list all that these tools show.

    A new rule is not searchable, so that no other tool gains a model by it.
    """
    tools, completed = list(tools), copy.deepcopy(document)
    rules, deny = completed.setdefault("models", {}), document.get("deny", denials.NO_DENIALS)
    needed = [model for tool in tools for model in ruled_by(env, tool)]
    for model in open_models(env, document, needed):
        rules.setdefault(model, {"search": False})
    for model, reads in all_reads(*(tool.reads for tool in tools)).items():
        if model in rules and model in env:
            _list_fields(env[model], rules[model], reads, deny)
    return completed


def _list_fields(model: Records, rule: Json, reads: Reads, deny: Json) -> None:
    """What the rule says already stays as it is, so no field comes in that would undo that."""
    env, fields = model.env, model._fields
    listed, masks = list(rule.get("read", ())), dict(rule.get("mask", {}))
    clear = [fields[name] for name in listed if name in fields and name not in masks]
    new = [
        name
        for name in reads.fields
        if name in fields
        and name not in (*listed, "id")
        and not denials.read_denial(env, fields[name], deny)
    ]
    for name in [name for name in new if name in reads.masks and name not in masks]:
        if any(twins.reveals(env, field, fields[name]) for field in clear):
            new.remove(name)
        else:
            masks[name] = reads.masks[name]
    rule.update({key: value for key, value in (("read", listed + new), ("mask", masks)) if value})


def added(before: Mapping[str, Json], after: Mapping[str, Json]) -> dict[str, list[str]]:
    """The readable fields that the second set of rules has and the first lacks, by model."""
    found = {
        model: [n for n in rule.get("read", ()) if n not in before.get(model, {}).get("read", ())]
        for model, rule in after.items()
    }
    return {model: names for model, names in found.items() if names or model not in before}


def missing_rules(env: Env, document: Json) -> Iterator[Problem]:
    """For a file that grants a tool which can do nothing: the lines that it has to add."""
    tools, rules = granted_tools(env, document), document.get("models", {})
    stuck = [tool for tool in tools if any(model not in rules for model in essential(env, tool))]
    if stuck:
        names = ", ".join(tool.name for tool in stuck)
        message = _lt("%(tools)s cannot work without rules. Add under `models`:", tools=names)
        place = ("tools", document["tools"].index(stuck[0].name))
        yield Problem(place, Joined(message, _lines(env, document, stuck)))


def closed_parts(env: Env, document: Json) -> Iterator[str]:
    """For tools that work and leave a part of their replies out, which may be what was meant."""
    tools = [t for t in granted_tools(env, document) if not lacking(env, t, document)]
    if lines := _lines(env, document, tools):
        message = _lt("Its tools leave out the models without a rule. To open them, add:")
        yield Joined(message, lines)


def _lines(env: Env, document: Json, tools: list[Tool]) -> str:
    rules = with_rules(env, document, tools)["models"]
    new = {model: rules[model] for model in rules if model not in document.get("models", {})}
    text = yaml.safe_dump(new, sort_keys=False, default_flow_style=None, width=1000) if new else ""
    return "".join(f"\n      {line}" for line in text.splitlines())
