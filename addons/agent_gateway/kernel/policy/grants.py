"""From an agent's policy document to the grants that its calls consult."""

import re
from dataclasses import replace
from typing import Any

import pytz

from ..core import domain as grammar
from ..core.canonical import Json
from ..core.domain import Condition, Domain
from ..core.errors import invalid
from ..core.sentences import _lt
from ..core.text import quote, suggest
from ..declarations.contacts import PARTNER
from ..declarations.installed import installed
from ..declarations.tool import Reads
from ..orm import twins
from ..orm.conditions import odoo_condition
from ..orm.types import TEXT_TYPES, Env, Field, Records
from . import denials, meaning, text_masks
from .compiled import Grant

# A time as Odoo's domain editor writes it, which is in UTC.
_AS_STORED = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")


def rule_grant(env: Env, document: Json, model_name: str, declared: Reads) -> Grant:
    """The grant of a model rule, given what the granted tools declare of that model.

    Denials apply again, since an upgrade may have added some.
    """
    rule, model = document["models"][model_name], env[model_name]
    writable = "read-only" not in (document["mode"], rule.get("mode"))

    def granted(kind: str) -> tuple[str, ...]:
        return tuple(
            name
            for name in rule.get(kind, ())
            if writable and not _closure(model, document, kind, name)
        )

    grant = _grant(model, document, rule, declared)
    tools = installed(env).tools.values()
    offered = (tool.reads[model_name] for tool in tools if model_name in tool.reads)
    known = {name for reads in offered for name in (*reads.fields, *reads.optional)}
    chatter = [
        word for word in rule.get("chatter", ()) if writable or word in ("read", "attachments")
    ]
    if {"read", "activity"}.intersection(rule.get("chatter", ())):
        chatter.append("activities")
    late = (name for name in rule.get("after_confirmation", ()) if name in meaning.harmless(model))
    return replace(
        grant,
        extra=tuple(name for name in grant.read if name not in known),
        searchable=rule.get("search", True),
        writable=writable,
        write=granted("write"),
        create=granted("create"),
        after_confirmation=tuple(late) if writable else (),
        actions=tuple(
            n for n in rule.get("actions", ()) if writable and n in meaning.actions(model)
        ),
        chatter=tuple(chatter),
    )


def with_copies_masked(env: Env, grants: dict[str, Grant]) -> dict[str, Grant]:
    """A mask also covers the copies of its field on other models, such as a ticket's email."""
    covered = {}
    for model, grant in grants.items():
        found = {name: _mask_of_source(env[model], name, grants) for name in grant.extra}
        masks = {**{name: how for name, how in found.items() if how}, **grant.masks}
        hidden, withheld = grant.hidden.union(masks), grant.withheld.union(masks)
        covered[model] = replace(grant, masks=masks, hidden=hidden, withheld=withheld)
    return covered


def _mask_of_source(model: Records, name: str, grants: dict[str, Grant]) -> str | None:
    """Where a record has a contact, Odoo fills in its email and phone with no declared link."""
    field = source = model._fields[name]
    while source := source.related_field:
        if (grant := grants.get(source.model_name)) and source.name in grant.masks:
            return grant.masks[source.name]
    has_contact = getattr(model._fields.get("partner_id"), "comodel_name", None) == PARTNER
    if has_contact and field.type == "char" and PARTNER in grants:
        kinds = (kind for kind in text_masks.KINDS if text_masks.is_of(kind, name))
        return next((grants[PARTNER].masks.get(kind) for kind in kinds), None)
    return None


def _closure(model: Records, document: Json, kind: str, name: str) -> str | None:
    field = model._fields[name]
    return denials.write_denial(model.env, field, document["deny"], creating=kind == "create")


def withdrawn(env: Env, document: Json) -> list[str]:
    """The grants that a policy lists and that have no effect, each with the reason."""
    closed: list[str] = [
        _lt("%(model)s: its rule is withdrawn. It %(reason)s.", model=model, reason=reason)
        for model in document["models"]
        if (reason := denials.model_denial(env[model], denials.NO_DENIALS))
    ]
    return closed + [
        _lt(
            "%(model)s: the %(kind)s grant on %(name)s is withdrawn. It %(reason)s.",
            model=model,
            kind=kind,
            name=name,
            reason=reason,
        )
        for model, rule in document["models"].items()
        for kind in ("write", "create")
        for name in rule.get(kind, ())
        if (reason := _closure(env[model], document, kind, name))
    ]


def unruled_grant(env: Env, document: Json, model_name: str, shown: Reads) -> Grant:
    """For a lookup table, its names. For a table that a tool only totals, no field."""
    return _grant(env[model_name], document, {"read": shown.fields}, shown)


def _grant(model: Records, document: Json, rule: Json, declared: Reads) -> Grant:
    env, fields = model.env, model._fields
    denied = {n for n, f in fields.items() if denials.read_denial(env, f, document["deny"])} - {
        "id"
    }
    read = tuple(n for n in rule.get("read", ()) if n in fields and n not in denied and n != "id")
    unlisted = {name for name in declared.fields if name in fields and name != "id"} - set(read)
    own = rule.get("mask", {})
    revealing = {
        name: "redact"
        for name in read
        if any(twins.reveals(env, fields[name], fields[masked]) for masked in own)
    }
    # Taking a contact's email off the rule must not unmask it in names and in free text.
    kept = {name: how for name, how in declared.masks.items() if name in fields.keys() - read}
    masks = {**kept, **revealing, **own}
    candidates = [n for n in (declared.label, model._rec_name, "name", "display_name") if n in read]
    candidates = [name for name in candidates if fields[name].type in TEXT_TYPES]
    candidates.sort(key=lambda name: masks.get(name) == "redact")
    address = next((name for name in ("email", "email_from") if name in fields), None)
    written, lookup = rule.get("domain", []), rule.get("lookup", [])
    lookup = dict.fromkeys([*lookup, "mobile"] if "phone" in lookup else lookup)  # Odoo 18 has two.
    return Grant(
        model=model._name,
        read=read,
        masks=masks,
        domain=rule_domain(model, written, document["timezone"]),
        active=None
        if any(term[0] == model._active_name for term in written)
        else model._active_name,
        own=meaning.person_field(model) or "id" if rule.get("own") else None,
        archived=rule.get("archived", False),
        lookup=tuple(name for name in lookup if name in fields and name not in denied),
        label=candidates[0] if candidates else None,
        hidden=frozenset({*denied, *masks, *unlisted}),
        withheld=frozenset({*denied, *masks}),
        hides_addresses=address is not None and (address not in read or address in masks),
    )


def rule_domain(model: Records, written: Any, timezone: str) -> Domain:
    """An admin's domain. Unlike an agent's it may use any searchable field, and dotted paths."""

    def translate(condition: Condition) -> Domain:
        last = domain_path(model, condition.field)[-1]
        zone = "UTC" if _AS_STORED.fullmatch(str(condition.value)) else timezone
        return odoo_condition(model.env, last, condition, pytz.timezone(zone))

    return grammar.build(grammar.parse(written), translate)


def domain_path(model: Records, path: str) -> list[Field]:
    steps: list[Field] = []
    for name in path.split("."):
        if steps:
            if not steps[-1].relational:
                raise invalid(f"{steps[-1].name} is not a relation, so {quote(path)} ends there.")
            model = model.env[steps[-1].comodel_name]
        if name not in model._fields:
            raise invalid(
                f"{model._name} has no field {quote(name)}.{suggest(name, model._fields)}"
            )
        step = model._fields[name]
        if not (step.store or step.search) or not denials.is_plain(model.env, step):
            raise invalid(f"{step} cannot be used in a domain.")
        steps.append(step)
    return steps
