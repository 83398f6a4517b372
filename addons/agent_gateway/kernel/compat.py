"""Every difference between Odoo 18 and 19, and nothing else."""

from typing import Any

from odoo import models, release

ODOO_19 = release.version_info[0] >= 19

USER_GROUPS = "group_ids" if ODOO_19 else "groups_id"
ALL_USER_GROUPS = "all_group_ids" if ODOO_19 else "groups_id"
GROUP_MEMBERS = "all_user_ids" if ODOO_19 else "users"
# Whether a contact's address and tax id are also copied up to its company.
PARTNER_SYNCS_UPWARDS = ODOO_19
# Odoo 18 recomputes the holder's name, which takes no right.
PARTNER_COPIES = (("name", "res.partner.bank"),) if ODOO_19 else ()


def sql_constraints(namespace: dict[str, Any], **constraints: tuple[str, str]) -> None:
    """Declare ``name=(definition, message)`` from a class body, given its ``locals()``.

    Odoo 19 ignores ``_sql_constraints``, and Odoo 18 has nothing else.
    """
    if ODOO_19:
        for name, (definition, message) in constraints.items():
            namespace[f"_{name}"] = getattr(models, "Constraint")(definition, message)  # noqa: B009
    else:
        namespace["_sql_constraints"] = [(name, *rest) for name, rest in constraints.items()]


def constraint_messages(model: Any) -> dict[str, Any]:
    """The message of each SQL constraint of a model, by its name in the database."""
    if ODOO_19:
        return {name: item.message for name, item in model._table_objects.items()}
    return {f"{model._table}_{name}": message for name, _, message in model._sql_constraints}


def file_groups_under(groups: Any, category: Any, xml_id: str) -> None:
    """Show groups together on the user form."""
    if not ODOO_19:
        groups.category_id = category
    elif not groups.privilege_id:
        values = {"name": category.name, "category_id": category.id}
        privilege = groups.env["res.groups.privilege"].create(values)
        groups.privilege_id = privilege
        owned = {"xml_id": xml_id, "record": privilege, "noupdate": True}
        groups.env["ir.model.data"]._update_xmlids([owned])


def implied_by(groups: Any) -> Any:
    """The groups that come with these, at any remove."""
    direct = groups.implied_ids
    return direct.all_implied_ids if ODOO_19 else direct | direct.trans_implied_ids


def may_access_field(model: Any, field: Any, operation: str = "read") -> bool:
    if ODOO_19:
        return bool(model._has_field_access(field, operation))
    return bool(field.is_accessible(model.env))


def flush_as(env: Any) -> None:
    """Name the user as whom savepoints and commits flush. Odoo 18 picks one by itself."""
    if ODOO_19:
        env.transaction.default_env = env


def units_like(unit: Any) -> Any:
    """The units that one converts to."""
    if ODOO_19:
        return unit.search([]).filtered(unit._has_common_reference)
    return unit.search([("category_id", "=", unit.category_id.id)])
