"""The switches and limits that hold for all agents."""

from ..orm.types import Env

DEFAULT_TIMEOUT_SECONDS = 20
STOP_CALLS, STOP_WRITES = "agent_gateway.stop_calls", "agent_gateway.stop_writes"
OFF = ("", "false", "0")


def setting(env: Env, name: str) -> str | None:
    # sudo: the gateway's own configuration.
    value = env["ir.config_parameter"].sudo().get_param(f"agent_gateway.{name}")
    return None if (value or "").lower() in OFF else str(value)
