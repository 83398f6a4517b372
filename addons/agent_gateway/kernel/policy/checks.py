"""Check an agent's document against the tools, people and models of this database."""

from collections.abc import Iterator
from typing import Any

import pytz

from ..core.arguments import parse_structure, to_number
from ..core.canonical import Json
from ..core.errors import Refusal
from ..core.masks import ANY_TYPE
from ..core.sentences import Joined, _lt
from ..core.text import quote, suggest
from ..declarations.installed import installed
from ..declarations.tool import all_reads
from ..orm import twins
from ..orm.conditions import is_column
from ..orm.types import NUMBER_TYPES, TEXT_TYPES, Env, Field, Records
from . import denials, grants, meaning, trust
from .compiled import Policy
from .reader import Path, Problem

GRANTS = ("read", "write", "create")
FIELD_LISTS = (*GRANTS, "lookup", "after_confirmation")
_OWN_GRANTS = {"write", "create", "after_confirmation", "actions", "chatter", "own"}


def problems(env: Env, document: Json, stored: Json) -> Iterator[Problem]:
    """What is wrong with a document. Its names are put in Odoo's spelling, in place.

    ``stored`` is the agent's policy so far. An upgrade or a new pack may have closed a field that
    it grants. That grant is withdrawn, and must not keep the policy from being saved.
    """
    tools = installed(env).tools
    limited = list(document["quota"].get("tools", ()))
    for place, names in ((("tools",), document.get("tools", ())), (("quota", "tools"), limited)):
        for position, name in enumerate(names):
            if name not in tools:
                hint = suggest(name, tools) or " Is the addon that offers it installed?"
                yield Problem((*place, position), f"Unknown tool {quote(name)}.{hint}")
    languages = [code for code, _ in env["res.lang"].get_installed()]
    zone = list(resolve(document, ("timezone",), "time zone", pytz.all_timezones))
    yield from zone
    yield from resolve(document, ("lang",), "installed language", languages)
    for key, kind, known in (
        ("companies", "company", env["res.company"].search([]).mapped("name")),
        ("approvers", "internal user", approver_candidates(env, document).mapped("login")),
    ):
        for position in range(len(document.get(key, ()))):
            yield from resolve(document, (key, position), kind, known)
    yield from trust.problems(document)
    if document.get("companies") == []:
        yield Problem(("companies",), _lt("An agent needs at least one company."))
    approval = document["approval"]
    if approval.get("by") == "operator" and not approval["operator_may_approve"]:
        message = _lt(
            "With `by: operator` and `operator_may_approve: false`, nobody could approve."
        )
        yield Problem(("approval", "by"), message)
    if not zone:
        yield from _check_models(env, document, stored)


def approver_candidates(env: Env, document: Json) -> Records:
    users = env["res.users"].with_context(active_test=False)
    return users.search([("share", "=", False)]) if document.get("approvers") else users


def resolve(document: Json, path: Path, kind: str, known: list[str]) -> Iterator[Problem]:
    """Put the name at ``path`` in the letter case of ``known``, or report it."""
    holder: Any = document[str(path[0])] if len(path) > 1 else document
    name = holder[path[-1]]
    alike = [other for other in known if other.casefold() == str(name).casefold()]
    if name not in known and len(alike) != 1:
        yield Problem(path, f"There is no {kind} {quote(name)}.{suggest(str(name), known)}")
    elif name not in known:
        holder[path[-1]] = alike[0]


def _check_models(env: Env, document: Json, stored: Json) -> Iterator[Problem]:
    """A denial or a mask simply wins over what is listed for the sake of a tool."""
    tools = (
        tool for name, tool in installed(env).tools.items() if name in document.get("tools", ())
    )
    declared = all_reads(*(tool.reads for tool in tools))
    for name, rule in document.get("models", {}).items():
        path, deny = ("models", name), document["deny"]
        is_for_tools = rule.get("search") is False and not rule.keys() & _OWN_GRANTS
        if name not in env:
            open_models = (m for m in env if not denials.model_denial(env[m], deny))
            yield Problem(path, f"Unknown model {quote(name)}.{suggest(name, open_models)}")
        elif name in stored.get("models", ()) and denials.model_denial(
            env[name], denials.NO_DENIALS
        ):
            continue  # An upgrade has closed it, and its rule is withdrawn.
        elif reason := denials.model_denial(
            env[name], denials.NO_DENIALS if is_for_tools else deny
        ):
            yield Problem(path, Joined(f"{name} ", reason, "."))
        else:
            held = stored.get("models", {}).get(name, {})
            yielding = declared[name].fields if name in declared else ()
            yielding = tuple(rule.get("read", ())) if is_for_tools else yielding
            yield from _check_grants(env[name], rule, held, deny, yielding, path)
            yield from _check_masks(env[name], rule, yielding, path)
            yield from _check_chatter_and_actions(env[name], rule, path)
            if rule.get("own") and not meaning.person_field(env[name]):
                yield Problem((*path, "own"), Joined(f"{name} ", _lt("belongs to nobody"), "."))
            yield from _check_domain(env[name], rule, document["timezone"], path)


def _check_grants(
    model: Records, rule: Json, held: Json, deny: Json, yielding: tuple[str, ...], path: Path
) -> Iterator[Problem]:
    spelling = {name.lower(): name for name in model._fields}
    for grant in FIELD_LISTS:
        names = rule.get(grant, [])
        for position, written in enumerate(names):
            place = (*path, grant, position)
            if written.lower() not in spelling:
                hint = suggest(written, model._fields) or " List each field by its technical name."
                yield Problem(place, f"{model._name} has no field {quote(written)}.{hint}")
                continue
            field = model._fields[spelling[written.lower()]]
            names[position] = field.name
            if grant == "read":
                own = denials.NO_DENIALS if field.name in yielding else deny
                reason = denials.read_denial(model.env, field, own)
            elif grant == "after_confirmation":
                offered = meaning.harmless(model)
                reason = denials.read_denial(model.env, field, deny)
                if field.name not in offered:
                    reason = _lt(
                        "cannot change after confirmation. Offered: %(names)s",
                        names=", ".join(offered) or _lt("none"),
                    )
            elif grant == "lookup":
                short = field.type == "char" and is_column(field, lists=False)
                reason = denials.read_denial(model.env, field, deny)
                reason = reason or (None if short else _lt("is no stored line of text to look up"))
            elif field.name in held.get(grant, ()):
                reason = denials.read_denial(model.env, field, deny)
            else:
                # A denial takes one of a tool's own fields back, also where a role would write it.
                own = denials.NO_DENIALS if field.name in yielding else deny
                reason = denials.write_denial(model.env, field, own, creating=grant == "create")
            if reason:
                yield Problem(place, Joined(f"{field.name} ", reason, "."))
    rule["mask"] = {spelling.get(n.lower(), n): how for n, how in rule.get("mask", {}).items()}


def _check_chatter_and_actions(model: Records, rule: Json, path: Path) -> Iterator[Problem]:
    needed = dict.fromkeys(("note", "read", "attach", "message"), "message_ids")
    needed["activity"] = "activity_ids"
    for position, name in enumerate(rule.get("chatter", ())):
        if needed.get(name, "id") not in model._fields:
            lacking = _lt("has no activities") if name == "activity" else _lt("has no chatter")
            yield Problem((*path, "chatter", position), Joined(f"{model._name} ", lacking, "."))
    known = meaning.actions(model)
    for position, name in enumerate(rule.get("actions", ())):
        if name not in known:
            message = _lt(
                "%(model)s has no action %(name)s.%(hint)s Offered: %(names)s.",
                model=model._name,
                name=quote(name),
                hint=suggest(name, known),
                names=", ".join(known) or _lt("none"),
            )
            yield Problem((*path, "actions", position), message)


def _check_masks(
    model: Records, rule: Json, yielding: tuple[str, ...], path: Path
) -> Iterator[Problem]:
    readable = [name for name in rule.get("read", ()) if name in model._fields and name != "id"]
    for name, strategy in rule["mask"].items():
        place = (*path, "mask", name.lower())
        if name not in model._fields or name == "id":
            message = _lt("There is no field %(name)s to mask.", name=quote(name))
            yield Problem(place, Joined(message, suggest(name, readable)))
            continue
        masked = model._fields[name]
        if masked.type not in TEXT_TYPES and strategy not in ANY_TYPE:
            message = _lt("%(name)s is not text, so its mask must be hash or redact.", name=name)
            yield Problem(place, message)
        for twin in (twin for twin in readable if twin not in yielding):
            if twin not in rule["mask"] and twins.reveals(model.env, model._fields[twin], masked):
                message = _lt(
                    "%(twin)s would give away the masked %(name)s. Mask it too, or remove it.",
                    twin=twin,
                    name=name,
                )
                yield Problem((*path, "read", rule["read"].index(twin)), message)


def _check_domain(model: Records, rule: Json, timezone: str, path: Path) -> Iterator[Problem]:
    try:
        domain = parse_structure(rule.get("domain") or [], "The domain")
        grants.rule_domain(model, domain, timezone)
        rule["domain"] = [_typed(model, term) for term in domain]
    except Refusal as refusal:
        yield Problem((*path, "domain"), refusal.message)


def _typed(model: Records, term: Any) -> Any:
    """A term with its numbers as numbers; the file's reader leaves them as they were typed."""
    if isinstance(term, str):
        return term
    path, operator, value = term
    field = grants.domain_path(model, path)[-1]
    if field.relational or field.type in NUMBER_TYPES:
        items = value if isinstance(value, list) else [value]
        numbers = [to_number(item, path) if isinstance(item, str) else item for item in items]
        value = numbers if isinstance(value, list) else numbers[0]
    return [path, operator.strip().lower(), value]


def readable_copies(env: Env, policy: Policy) -> list[tuple[Field, Field]]:
    """Each field that is shown in the clear, with the masked one on another model that it holds."""
    masked = {env[v.model]._fields[name] for v in policy.all_grants for name in v.masks}
    clear = {env[v.model]._fields[n] for v in policy.all_grants for n in v.read if n not in v.masks}
    return [
        (copy, source)
        for copy in clear
        for source in masked
        if copy.model_name != source.model_name and twins.reveals(env, copy, source)
    ]


def copies_of_masked(env: Env, policy: Policy) -> list[str]:
    return sorted(
        _lt(
            "%(copy)s is readable and may hold the value of the masked %(field)s.",
            copy=copy,
            field=source,
        )
        for copy, source in readable_copies(env, policy)
    )
