"""The switches and limits that hold for all agents."""

from ..orm.types import Env

DEFAULT_TIMEOUT_SECONDS = 20


def setting(env: Env, name: str) -> str | None:
    # sudo: the gateway's own configuration.
    value = env["ir.config_parameter"].sudo().get_param(f"agent_gateway.{name}")
    return None if not value or value.lower() in ("false", "0") else str(value)
