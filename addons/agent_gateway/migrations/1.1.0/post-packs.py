"""Install the new packs whose apps are there. Odoo does that only when it installs an app."""

from typing import Any

from odoo import api
from odoo.api import SUPERUSER_ID

NEW_PACKS = ("product", "stock", "purchase", "account", "crm", "project")


def migrate(cr: Any, version: str) -> None:
    modules = api.Environment(cr, SUPERUSER_ID, {})["ir.module.module"]
    for name in NEW_PACKS:  # Each comes after those that it depends on.
        pack = modules.search([("name", "=", f"agent_gateway_{name}")])
        needed = pack.dependencies_id.mapped("state")
        if pack.state == "uninstalled" and set(needed) <= {"installed", "to install", "to upgrade"}:
            pack.button_install()
