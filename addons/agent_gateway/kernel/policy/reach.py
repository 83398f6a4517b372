"""All that a policy lets an agent see and change, as plain facts.

The agent's page, the wizard, the consent page and ``erp_describe`` are all made from these.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..core.canonical import Json
from ..declarations.installed import installed
from ..declarations.tool import Level, Tool
from ..orm.types import Env
from . import meaning, needs, text_masks
from .compiled import Grant, Policy
from .patterns import REFERENCE_MODELS
from .policy_format import CHATTER_WORDS

_NAMES_COLLEAGUES = ("odoo_search_user", "odoo_read_messages", "odoo_list_activities")
_FIELD_WRITES = ("write", "create", "after_confirmation")
_CHATTER_THAT_LEAVES = ("message",)


class Write(NamedTuple):
    """One way in which an agent changes a model."""

    kind: str
    """``tool``, ``chatter``, ``action``, or the rule's key that lists the field."""
    name: str
    needs_person: bool

    def __str__(self) -> str:
        return self.name if self.kind == "write" else f"{self.kind}:{self.name}"


def tools(env: Env, policy: Policy) -> list[Tool]:
    return [installed(env).tools[name] for name in policy.tools]


def facts(env: Env, policy: Policy) -> Json:
    grants = [*policy.grants.values(), *(g for g in policy.unruled.values() if g.read)]
    models = {grant.model: of_model(env, policy, grant) for grant in grants}
    for model in sorted(named_references(env, policy)):
        own = models.setdefault(model, _entry([], {}, []))
        own["read"] = list(dict.fromkeys([*own["read"], "name"]))
    return {"models": models, "totals": totals(env, policy)}


def whole(env: Env, policy: Policy) -> Json:
    """With the record filters and the settings, which are not for the agent's own eyes."""
    document, found = policy.document, facts(env, policy)
    for model, entry in found["models"].items():
        if domain := document["models"].get(model, {}).get("domain"):
            entry["domain"] = domain
    settings = {key: value for key, value in document.items() if key not in ("models", "deny")}
    masks = {kind: text_masks.strategy(env, policy, kind) for kind in text_masks.KINDS}
    return {**settings, "tools": list(policy.tools), **found, "free_text": masks}


def of_model(env: Env, policy: Policy, grant: Grant) -> Json:
    masked = {name: how for name, how in grant.masks.items() if name in grant.read}
    entry = _entry(list(grant.read), masked, list(writes(env, policy, grant)))
    further = {
        "lookup": list(grant.lookup),
        "own": bool(grant.own),
        "archived": grant.archived,
        "chatter": [word for word in grant.chatter if word in CHATTER_WORDS],
    }
    closed = {} if grant.searchable else {"search": False}
    return {**entry, **{key: value for key, value in further.items() if value}, **closed}


def _entry(read: list[str], masked: Json, found: list[Write]) -> Json:
    return {
        "read": ["id", *read],
        "masked": masked,
        "without_a_person": [str(one) for one in found if not one.needs_person],
        "with_approval": [str(one) for one in found if one.needs_person],
    }


def named_references(env: Env, policy: Policy) -> set[str]:
    """Users, countries and the like, whose names come with the fields that lead to them."""
    found = {"res.company"}
    for grant in policy.grants.values():
        fields = [env[grant.model]._fields[name] for name in grant.read if name not in grant.masks]
        found |= {"res.currency" if f.type == "monetary" else f.comodel_name for f in fields}
    if set(_NAMES_COLLEAGUES).intersection(policy.tools):
        found.add("res.users")
    return found & REFERENCE_MODELS


def totals(env: Env, policy: Policy) -> dict[str, list[str]]:
    """By tool, the tables from which it works out figures, such as stock or what is owed."""
    found = {
        tool.name: [m for m, own in tool.reads.items() if own.gives_figures and policy.grant_of(m)]
        for tool in tools(env, policy)
    }
    return {name: models for name, models in found.items() if models}


def writes(env: Env, policy: Policy, grant: Grant) -> Iterator[Write]:
    """A grant that no tool can use is left out, since the agent cannot do it."""
    usable = [tool for tool in tools(env, policy) if tool.level is Level.DRAFT]
    for tool in (tool for tool in usable if grant.model in needs.written_by(env, tool)):
        yield Write("tool", tool.name, needs_person=False)
        if tool.pack in installed(env).documents:  # Beyond a limit, a draft becomes a proposal.
            yield Write("tool", tool.name, needs_person=True)
    served = {need for tool in usable if tool.show for need in tool.needs or ()}
    for word in (word for word in grant.chatter if f"chatter.{word}" in served):
        yield Write("chatter", word, needs_person=word in _CHATTER_THAT_LEAVES)
    is_watched = not applies_itself(policy)
    for kind in (kind for kind in _FIELD_WRITES if kind in served):
        for name in getattr(grant, kind):
            yield Write(kind, name, is_watched or _always_needs_person(env, grant, kind, name))
    for name in grant.actions if "actions" in served else ():
        yield Write("action", name, is_watched)


def applies_itself(policy: Policy) -> bool:
    return not policy.document["approval"]["required"] and "erp_commit" in policy.tools


def _always_needs_person(env: Env, grant: Grant, kind: str, name: str) -> bool:
    model = env[grant.model]
    is_price = meaning.is_catalogue_price(model, model._fields[name])
    return kind == "after_confirmation" or is_price or name in grant.hashed
