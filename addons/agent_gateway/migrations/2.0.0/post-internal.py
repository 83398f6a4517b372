"""An agent whose Extra Groups made its user an internal one keeps working.

One that got such groups from a user role, which no administrator chose for it, is stopped.
"""

from odoo.addons.agent_gateway.kernel.orm.types import Cursor
from odoo.tools.sql import table_exists


def migrate(cr: Cursor, version: str) -> None:
    # Raw query: the addon that has the roles may not be loaded yet.
    cr.execute(
        """UPDATE agent_agent SET is_internal_on_purpose = TRUE
            WHERE user_id IN (SELECT id FROM res_users WHERE share IS NOT TRUE)"""
    )
    if table_exists(cr, "res_users_role_line"):
        cr.execute(
            """UPDATE agent_agent SET is_internal_on_purpose = FALSE
                WHERE user_id IN (SELECT user_id FROM res_users_role_line)"""
        )
