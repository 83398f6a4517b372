"""An agent's filter and sort order, checked field by field and rebuilt for Odoo."""

import re
from typing import Any

from ..core import domain as grammar
from ..core.domain import Condition, Domain
from ..core.errors import Refusal, invalid
from ..orm.conditions import is_column, odoo_condition
from ..orm.types import Field
from .scope import Scope

MAX_SORT_FIELDS = 5
_SORT_TERM = re.compile(r"\s*(\S+)(?:\s+(asc|desc))?\s*", re.IGNORECASE)


def agent_domain(scope: Scope, sent: Any) -> Domain:
    def translate(condition: Condition) -> Domain:
        field = column(scope, condition.field, "filter")
        return odoo_condition(scope.call.env, field, condition, scope.call.timezone)

    return grammar.build(grammar.parse(sent), translate)


def column(scope: Scope, name: str, use: str) -> Field:
    """A field that the agent may filter, sort or group on."""
    if "." in name:
        message = "Dotted paths are refused. Search the related model, then filter on its ids."
        raise Refusal("policy_denied", message)
    field = scope.field(name)
    if name in scope.grant.masks:
        raise Refusal("policy_denied", f"{name} is masked, so it cannot {use}.")
    # A computed field's search method may look at any other field, hidden ones included.
    if not is_column(field, lists=use == "filter"):
        raise invalid(f"{name} is computed or a list, so it cannot {use}.")
    return field


def agent_order(scope: Scope, sent: str | None) -> str:
    """An order that ends in the id. A model's own order may rest on a masked field."""
    terms: dict[str, str] = {}
    for term in sent.split(",") if sent else ():
        match = _SORT_TERM.fullmatch(term)
        if not match or len(terms) == MAX_SORT_FIELDS:
            example = "as in 'date_order desc, name'"
            raise invalid(f"order takes up to {MAX_SORT_FIELDS} fields, {example}.")
        field = column(scope, match[1], "sort")
        # Odoo sorts a relation by its name, which the agent may not be allowed to see.
        key = f"{field.name}.id" if field.type == "many2one" else field.name
        terms[key] = (match[2] or "asc").lower()
    terms.setdefault("id", "asc")
    return ", ".join(f"{key} {direction}" for key, direction in terms.items())
