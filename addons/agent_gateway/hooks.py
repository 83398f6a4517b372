"""What Odoo's own uninstall would leave behind."""

from .agents import identity
from .orm.types import Env


def uninstall(env: Env) -> None:
    """Retire the agents' users and groups, which belong to no module, and drop the trigger."""
    identity.retire(env["agent.agent"].with_context(active_test=False).search([]))
    # Raw query: the ORM does not know the audit's trigger function.
    env.cr.execute("DROP FUNCTION IF EXISTS agent_audit_refuse CASCADE")
