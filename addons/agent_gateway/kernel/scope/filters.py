"""An agent's filter and sort order, checked step by step and rebuilt for Odoo."""

import re
from dataclasses import replace
from typing import Any

from odoo.tools import SQL

from ..core import domain as grammar
from ..core.arguments import to_text
from ..core.conflicts import cannot_match
from ..core.domain import Condition, Domain
from ..core.errors import Refusal, Wanted, invalid, not_in_policy
from ..core.text import quote
from ..declarations.contacts import PARTNER
from ..orm import values
from ..orm.conditions import is_column, odoo_condition
from ..orm.types import LIST_TYPES, TEXT_TYPES, Field
from ..policy import meaning
from ..policy.patterns import REFERENCE_MODELS
from . import free_text, lookups
from .bounds import naming_bounds
from .scope import Scope

MAX_SORT_FIELDS = 5
MAX_STEPS = 3
_SORT_TERM = re.compile(r"\s*(\S+)(?:\s+(asc|desc))?\s*", re.IGNORECASE)
_NOT_MATCHED = "Emails and long numbers in free text are masked, so a filter does not match them."
_OWN_COMPANY = ("parent_id", "commercial_partner_id")


def agent_filter(scope: Scope, sent: Any) -> tuple[Scope, Domain]:
    """The domain, and the scope to search with it, which has archived records if it asks."""
    nodes = grammar.parse([] if sent is None else sent)
    domain = grammar.build(nodes, lambda condition: _translate(scope, condition))
    check_can_match(scope, domain)
    named = {condition.field for condition in grammar.conditions(nodes)}
    if scope.grant.archived and named & {scope.grant.active, "id"}:
        return scope.with_archived(), domain
    if scope.grant.active in named or meaning.profile(scope.model).archived_are:
        note_archived(scope)
    return scope, domain


def note_archived(scope: Scope) -> None:
    if flag := scope.grant.active:
        meant = meaning.profile(scope.model).archived_are
        which = (
            f"Archived records, which include the {meant} ones," if meant else "Archived records"
        )
        why = f"Filter on {flag} for them." if scope.grant.archived else "The policy hides them."
        scope.call.remarks.notes.append(f"{which} are left out. {why}")


def check_can_match(scope: Scope, domain: Domain) -> None:
    """That a value is excluded is said only of choices. Of a name it would tell that it exists."""
    grant, fields = scope.grant, scope.model._fields

    def may_tell(name: str, operator: str) -> bool:
        field = fields.get(name)
        if not field or name == "id" or field.type in LIST_TYPES:
            return False
        if field.type in TEXT_TYPES:  # Its order is the database's.
            return operator in ("=", "in")
        return operator not in ("!=", "not in") or field.type in ("selection", "boolean")

    if grant.active and not grant.archived and cannot_match(domain, [(grant.active, "=", True)]):
        raise _archived_are_hidden(scope)
    if name := cannot_match(domain, grant.domain, may_tell):
        raise not_in_policy(f"This filter cannot match: the policy allows no such {name}.")
    companies = [("company_id", "in", [*scope.call.caller.company_and_parents, False])]
    if "company_id" in fields and cannot_match(domain, companies):
        message = f"This filter cannot match: this key reaches only {scope.call.caller.company}."
        raise Refusal("policy_denied", message)


def _archived_are_hidden(scope: Scope) -> Refusal:
    model = scope.grant.model
    message = f"Archived {model} records are hidden: the rule lacks `archived: true`."
    return not_in_policy(message, Wanted("archived", model))


def _translate(scope: Scope, condition: Condition) -> Domain:
    name, *further = condition.field.split(".")
    if len(further) >= MAX_STEPS:
        raise invalid(f"A path has at most {MAX_STEPS} steps. Search the related model first.")
    if further:
        return _through(scope, name, replace(condition, field=".".join(further)))
    if lookups.offers(scope, name) and not scope.shows(name):
        return _looked_up(scope, condition)
    if name == scope.grant.active and scope.archive_flag:  # Its value follows from the policy.
        field = scope.model._fields[name]
    else:
        field = column(scope, name, "filter")
    if condition.operator == grammar.CHILD_OF:
        return _child_of(scope, field, condition.value)
    one_party = field.comodel_name == PARTNER and condition.operator in ("=", "in")
    if one_party and condition.value and name not in _OWN_COMPANY:
        note = (
            f"'{condition.operator}' on {name} leaves out a company's contacts; child_of has them."
        )
        scope.call.remarks.notes.append(note)
    domain = odoo_condition(scope.call.env, field, condition, scope.call.timezone)
    if free_text.is_free(field) and condition.operator in grammar.PATTERN:
        return _by_pattern(scope, field, *domain[0][1:])
    if free_text.is_free(field) and condition.operator in grammar.ORDERING:
        return _by_order(scope, field, *domain[0][1:])
    return domain


def _by_order(scope: Scope, field: Field, operator: str, bound: str) -> Domain:
    """Or halving the range again and again would spell out what a mask covers."""
    if field.type != "char":
        raise invalid(f"{field.name} is long text, which has no order. Filter it with ilike.")
    query, own = scope.everything(), free_text.masks(scope.call, scope.grant.model)
    text = free_text.searchable(own, field, scope.column(field.name, query))
    # Raw query: it compares the text as the agent would see it. The operator is one of four.
    query.add_where(SQL("%s %s %s", text, SQL(operator), bound))
    return ["&", (field.name, "!=", False), ("id", "in", query)]


def _by_pattern(scope: Scope, field: Field, operator: str, pattern: str) -> Domain:
    """What a mask covers in free text has no part in the match."""
    if not pattern:
        return [(field.name, operator, pattern)]
    positive, query = operator.removeprefix("not "), scope.everything()
    own = free_text.masks(scope.call, scope.grant.model)
    if (own.email and "@" in pattern) or (
        own.phone and field.type != "char" and re.search(r"\d{4}", pattern)
    ):
        scope.call.remarks.notes.append(_NOT_MATCHED)
    column = scope.column(field.name, query)
    sought = SQL("%s", pattern if positive.startswith("=") else f"%{pattern}%")
    # Raw query: the pattern as Odoo would match it, on the text as the agent would see it. The
    # plain column comes first, since that costs less and an index can serve it.
    for text in (column, free_text.searchable(own, field, column)):
        if positive.endswith("ilike"):
            query.add_where(SQL("%s ILIKE %s", *map(scope.model.pool.unaccent, (text, sought))))
        else:
            query.add_where(SQL("%s LIKE %s", text, sought))
    # Odoo's own condition has the field checked against the scope's bounds.
    found = ["&", (field.name, positive, pattern), ("id", "in", query)]
    return found if operator == positive else ["!", *found]


def _looked_up(scope: Scope, condition: Condition) -> Domain:
    name, value = condition.field, condition.value
    sent = value if isinstance(value, list) else [value]
    if condition.operator not in ("=", "in", "=ilike") or not all(sent):
        message = f"{name} is masked, so it cannot filter, except by '=' and its whole value."
        raise Refusal("policy_denied", message)
    return lookups.domain(scope, name, [to_text(one, name) for one in sent])


def _through(scope: Scope, name: str, rest: Condition) -> Domain:
    """Records whose related record is in its own model's scope, and matches."""
    call, field = scope.call, scope.field(name)
    if not (field.type == "one2many" and field.store and name not in scope.grant.masks):
        column(scope, name, "filter")
    if not field.relational:
        raise invalid(f"{name} is not a relation, so a path ends there.")
    if rest.field == "id":
        return _translate(scope, replace(rest, field=name))
    model, grant = field.comodel_name, call.policy.grants.get(field.comodel_name)
    if model in REFERENCE_MODELS and rest.field == "name":
        # sudo: the names of users and of reference data are shown to every agent.
        named = call.env[model].sudo().with_context(active_test=False)
        domain = odoo_condition(call.env, named._fields["name"], rest, call.timezone)
        return [(name, "in", named._search(domain))]
    naming = naming_bounds(call, model)
    if naming and rest.field == naming.grant.label:
        related = Scope(call, naming.grant).with_archived()
        domain = _translate(related, rest)
    elif not (grant and grant.searchable):
        label = "name" if model in REFERENCE_MODELS else naming and naming.grant.label
        offer = f"Filter on its id{f' or on {name}.{label}' if label else ''}."
        raise not_in_policy(f"{name} leads to {model}, whose fields are not readable. {offer}")
    else:
        related = Scope(call, grant)
        domain = _translate(related, rest)
        if related.grant.archived:
            related = related.with_archived()
        elif related.grant.active and cannot_match(domain, [(related.grant.active, "=", True)]):
            raise _archived_are_hidden(related)
        elif related.grant.active:
            call.remarks.notes.append(
                f"An archived {model} does not match a filter through {name}."
            )
    related.state_view()
    return [(name, "in", related.query(domain))]


def _child_of(scope: Scope, field: Field, sent: list[Any]) -> Domain:
    """Some records and all that are below them, by way of records in scope only."""
    call = scope.call
    model = scope.grant.model if field.name == "id" else field.comodel_name
    parent = model and call.env[model]._fields.get(call.env[model]._parent_name)
    if not (parent and parent.store and parent.comodel_name == model):
        raise invalid(f"child_of does not apply to {field.name}, whose records have no parents.")
    scopes = (Scope(call, grant) for grant in call.policy.all_grants if grant.model == model)
    tree = next((one.with_archived() for one in scopes if one.shows(parent.name)), None)
    if tree is None:
        raise not_in_policy(f"child_of needs {parent.name} of {model}, which is not readable.")
    roots = [values.coerce(call.env, field, one, call.timezone) for one in sent]
    if not all(roots):
        raise invalid(f"child_of on {field.name} takes record ids.")
    tree.state_view()
    return [(field.name, "in", below(tree, roots))]


def below(tree: Scope, roots: list[int]) -> Any:
    visible, found = tree.query(), tree.everything()
    columns = (tree.column(name, visible) for name in ("id", tree.model._parent_name))
    # Raw query: Odoo's child_of would pass through records that the agent cannot see.
    found.add_where(
        SQL(
            """%s IN (WITH RECURSIVE tree (id) AS (
                   SELECT unnest(%s::integer[])
                   UNION SELECT child.id FROM %s AS child (id, parent), tree WHERE parent = tree.id
               ) SELECT id FROM tree)""",
            *(tree.column("id", found), roots, visible.subselect(*columns)),
        )
    )
    return found


def column(scope: Scope, name: str, use: str) -> Field:
    """A field that the agent may filter, sort or group on."""
    if "." in name:
        raise Refusal(
            "policy_denied", f"{quote(name)} is a path, which can filter and cannot {use}."
        )
    field = scope.field(name)
    if name in scope.grant.masks:
        raise Refusal("policy_denied", f"{name} is masked, so it cannot {use}.")
    # A computed field's search method may look at any other field, hidden ones included.
    if not is_column(field, lists=use == "filter"):
        raise invalid(f"{name} is computed or a list, so it cannot {use}.")
    return field


def sort_terms(sent: str | None) -> dict[str, str]:
    """Each name of an order, with its direction."""
    terms = [_SORT_TERM.fullmatch(term) for term in sent.split(",")] if sent else []
    if not all(terms) or len(terms) > MAX_SORT_FIELDS:
        raise invalid(f"order takes up to {MAX_SORT_FIELDS} fields, as in 'date_order desc, name'.")
    return {term[1]: (term[2] or "asc").lower() for term in terms if term}


def agent_order(scope: Scope, sent: str | None) -> str:
    """An order that ends in the id. A model's own order may rest on a masked field."""
    terms = {}
    for name, direction in sort_terms(sent).items():
        # Odoo sorts a relation by its name, which the agent may not be allowed to see.
        terms[f"{name}.id" if column(scope, name, "sort").type == "many2one" else name] = direction
    terms.setdefault("id", "asc")
    return ", ".join(f"{key} {direction}" for key, direction in terms.items())
