"""What Odoo's own uninstall would leave behind."""

from .scope.types import Env


def uninstall(env: Env) -> None:
    """Retire the agents' users and groups, which belong to no module."""
    env["agent.agent"].with_context(active_test=False).search([])._retire_identity()
