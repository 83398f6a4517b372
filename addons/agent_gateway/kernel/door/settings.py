"""The switches and limits that hold for all agents."""

from ..orm.types import Env

DEFAULT_TIMEOUT_SECONDS = 20
MAX_TIMEOUT_SECONDS = 86_400
MAX_RETENTION_DAYS = 36_500
STOP_CALLS, STOP_WRITES = "agent_gateway.stop_calls", "agent_gateway.stop_writes"
OFF = ("", "false", "0")


def setting(env: Env, name: str) -> str | None:
    # sudo: the gateway's own configuration.
    value = env["ir.config_parameter"].sudo().get_param(f"agent_gateway.{name}")
    return None if (value or "").lower() in OFF else str(value)


def timeout_seconds(env: Env) -> float:
    seconds = float(setting(env, "timeout_seconds") or 0)
    return min(seconds, MAX_TIMEOUT_SECONDS) if seconds > 0 else DEFAULT_TIMEOUT_SECONDS
