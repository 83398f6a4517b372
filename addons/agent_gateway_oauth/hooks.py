"""What Odoo's own uninstall would leave behind."""

from odoo.addons.agent_gateway.api import Env, keys


def uninstall(env: Env) -> None:
    """Connections are rows of the gateway's own table of keys."""
    connections = env["agent.key"].search([("client", "!=", False)])
    keys.end(connections, "revoked as sign-in was removed", keep_proposals=True)
