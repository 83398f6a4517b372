"""Check the model rules of an agent's policy against the models of this database."""

from collections.abc import Iterator
from typing import Any

from ..core.arguments import parse_structure, to_number
from ..core.canonical import Json
from ..core.errors import Refusal
from ..core.masks import ANY_TYPE
from ..core.text import quote, suggest
from ..orm import twins
from ..orm.types import NUMBER_TYPES, TEXT_TYPES, Env, Records
from . import denials, grants
from .compiled import Policy
from .reader import Path, Problem

GRANTS = ("read", "write", "create")


def check_models(env: Env, document: Json) -> Iterator[Problem]:
    """The problems in the rules. Field names and domains are put in Odoo's spelling, in place."""
    for name, rule in document.get("models", {}).items():
        path = ("models", name)
        if name not in env:
            open_models = (m for m in env if not denials.model_denial(env[m], document["deny"]))
            yield Problem(path, f"Unknown model {quote(name)}.{suggest(name, open_models)}")
        elif reason := denials.model_denial(env[name], document["deny"]):
            yield Problem(path, f"{name} {reason}.")
        else:
            yield from _check_grants(env[name], rule, document["deny"], path)
            yield from _check_masks(env[name], rule, path)
            yield from _check_domain(env[name], rule, document["timezone"], path)


def _check_grants(model: Records, rule: Json, deny: Json, path: Path) -> Iterator[Problem]:
    spelling = {name.lower(): name for name in model._fields}
    for grant in GRANTS:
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
                reason = denials.read_denial(model.env, field, deny)
            else:
                reason = denials.write_denial(model.env, field, deny, creating=grant == "create")
            if reason:
                yield Problem(place, f"{field.name} {reason}.")
    rule["mask"] = {spelling.get(n.lower(), n): how for n, how in rule.get("mask", {}).items()}


def _check_masks(model: Records, rule: Json, path: Path) -> Iterator[Problem]:
    readable = [name for name in rule.get("read", ()) if name in model._fields and name != "id"]
    for name, strategy in rule["mask"].items():
        place = (*path, "mask", name.lower())
        if name not in readable:
            yield Problem(
                place, f"{quote(name)} is masked but not readable.{suggest(name, readable)}"
            )
            continue
        masked = model._fields[name]
        if masked.type not in TEXT_TYPES and strategy not in ANY_TYPE:
            yield Problem(place, f"{name} is not text, so its mask must be hash or redact.")
        for twin in readable:
            if twin not in rule["mask"] and twins.reveals(model.env, model._fields[twin], masked):
                message = f"{twin} would give away the masked {name}. Mask it too, or remove it."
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


def copies_of_masked(env: Env, policy: Policy) -> list[str]:
    """Warnings for masked fields that another model of the same policy shows in the clear."""
    policy_views = (*policy.views.values(), *policy.fixed_views.values())
    masked = {env[v.model]._fields[name] for v in policy_views for name in v.masks}
    clear = {env[v.model]._fields[n] for v in policy_views for n in v.read if n not in v.masks}
    return sorted(
        f"{copy} is readable and may hold the value of the masked {source}."
        for copy in clear
        for source in masked - clear
        if copy.model_name != source.model_name and twins.reveals(env, copy, source)
    )
