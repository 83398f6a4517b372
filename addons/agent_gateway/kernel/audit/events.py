"""What people do to agents and keys, as entries of the audit."""

from ..orm.types import Records
from . import outbox


def of_agent(agent: Records, summary: str, **facts: object) -> None:
    own = {"event": "policy", "agent": agent.name, "agent_ref": agent.id, "summary": summary}
    outbox.post(agent.env, {**own, "status": "ok", **facts})


def of_key(key: Records, summary: str) -> None:
    own = key._gateway_sudo()
    of_agent(
        own.agent_id,
        summary,
        event="key",
        key=own.prefix,
        operator=own.operator_id.login or None,
        client=own.client or None,
        company=own.company_id.name,
        company_ref=own.company_id.id,
    )
