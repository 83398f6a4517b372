from odoo.addons.agent_gateway.orm.types import Env


def grant_stock_rights(env: Env) -> None:
    """The tools of existing agents now read stock too."""
    env["agent.agent"].with_context(active_test=False).search([]).action_restore_rights()
