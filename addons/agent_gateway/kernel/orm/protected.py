"""The mark by which the gateway's own code is known when it keeps its books."""

from .types import Env, Records

# An object, so that no context sent over RPC can hold it.
_MARK = object()
_KEY = "agent_gateway_writes"


def gateway_sudo(records: Records) -> Records:
    # sudo: no group holds a right to write these rows, and none of them is business data.
    return records.sudo().with_context(**{_KEY: _MARK})


def is_gateway(env: Env) -> bool:
    return env.context.get(_KEY) is _MARK
