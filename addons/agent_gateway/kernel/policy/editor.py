"""What is wrong with the conditions that a person makes in Odoo's domain editor."""

from ..core.arguments import parse_structure
from ..core.errors import Refusal
from ..orm.conditions import operators
from ..orm.types import Records
from . import grants


def problem(model: Records, text: str | None) -> str | None:
    env = model.env
    try:
        domain = parse_structure(text or [], "")
    except Refusal:
        return str(
            env._("A rule takes fixed values only: no relative date, current user or formula.")
        )
    try:
        grants.rule_domain(model, domain, "UTC")
    except Refusal:
        terms = (
            (term for term in domain if isinstance(term, list)) if isinstance(domain, list) else ()
        )
        whole = env._("These conditions are incomplete, too many, or nested too deeply.")
        return next(filter(None, (_of_term(model, term) for term in terms)), whole)
    return None


def _of_term(model: Records, term: list[object]) -> str | None:
    env = model.env
    if len(term) != 3 or not isinstance(term[0], str):
        return str(env._("Choose a field for each condition."))
    try:
        field = grants.domain_path(model, term[0])[-1]
    except Refusal:
        return str(env._("A rule cannot depend on the field %s. Choose another.", term[0]))
    label = field._description_string(env)
    try:
        grants.rule_domain(model, [term], "UTC")
    except Refusal:
        if str(term[1]).lower() in operators(field):
            return str(env._("The value for “%s” is missing, or does not fit the field.", label))
        if field.relational:
            return str(
                env._(
                    "For “%s”, choose the records themselves, or compare one of their fields.",
                    label,
                )
            )
        return str(
            env._("A rule cannot compare “%s” in this way. Choose another comparison.", label)
        )
    return None
