"""What a first install sets, and what Odoo's own uninstall would leave behind."""

from .kernel.approval import retention
from .kernel.door import identity
from .kernel.orm.types import Env


def install(env: Env) -> None:
    """An upgrade does not come here, so it removes nothing that was stored before."""
    env["ir.config_parameter"].set_param("agent_gateway.retention_days", retention.FIRST_DAYS)


def uninstall(env: Env) -> None:
    """Retire the agents' users and groups, which belong to no module, and drop the trigger."""
    identity.retire(env["agent.agent"].with_context(active_test=False).search([]))
    # Raw query: the ORM does not know the audit's trigger function.
    env.cr.execute("DROP FUNCTION IF EXISTS agent_audit_refuse CASCADE")
