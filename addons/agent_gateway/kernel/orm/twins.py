"""Fields that give away another field's value."""

from collections.abc import Iterator

from .types import NUMBER_TYPES, TEXT_TYPES, TIME_TYPES, Env, Field

NAME_FIELDS = frozenset(
    {"name", "display_name", "complete_name", "commercial_company_name", "parent_name"}
)
ADDRESS_HOLDERS = NAME_FIELDS | {"contact_name", "partner_name"}
"""Odoo puts a mail's address into these where it finds no name."""
# Twins that declare no dependency, or that Odoo fills by plain assignment.
_FAMILIES = (
    NAME_FIELDS,
    {"email", "email_from", "email_normalized", "email_formatted", "email_domain_criterion"},
    {"phone", "phone_sanitized", "phone_mobile_search", "phone_formatted"},
    {"mobile", "phone_sanitized", "phone_mobile_search", "phone_formatted"},
    {"vat", "peppol_endpoint", "partner_vat_placeholder", "vies_vat_to_check"},
)


def path_fields(env: Env, model: str, path: str) -> list[Field]:
    """The fields along a dotted path. Raises ``KeyError`` at the first unknown step."""
    steps = []
    for name in path.split("."):
        steps.append(env[model]._fields[name])
        model = steps[-1].comodel_name
    return steps


def direct_sources(env: Env, field: Field) -> Iterator[Field]:
    for path in env.registry.field_depends[field]:
        yield from path_fields(env, field.model_name, path)


def sources(env: Env, field: Field) -> set[Field]:
    """Every field that this one is computed from, at any remove."""
    found: set[Field] = set()
    pending = [field]
    while pending:
        new = set(direct_sources(env, pending.pop())) - found
        found |= new
        pending += new
    return found


def reveals(env: Env, field: Field, masked: Field) -> bool:
    """Whether reading ``field`` would undo a mask on ``masked``, on this model or another."""
    if field is masked:
        return False
    alike = _kind(field) == _kind(masked)
    if masked in direct_sources(env, field) and (alike or "text" in (_kind(field), _kind(masked))):
        return True
    if alike and (masked in sources(env, field) or field in sources(env, masked)):
        return True
    if field.model_name != masked.model_name:
        return False
    if alike and masked.compute and field in env.registry.field_computed.get(masked, ()):
        return True
    return any(field.name in family and masked.name in family for family in _FAMILIES)


def _kind(field: Field) -> str:
    for kind, types in (("text", TEXT_TYPES), ("number", NUMBER_TYPES), ("time", TIME_TYPES)):
        if field.type in types:
            return kind
    return str(field.comodel_name or field.type)
