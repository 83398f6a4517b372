"""A write's own record, committed with it: the idempotency record, and the proof of what happened
if the process dies before the outcome reaches the audit."""

import json
from dataclasses import asdict, dataclass
from datetime import timedelta

from odoo import fields
from odoo.tools import SQL

from ..core.canonical import Json, compact
from ..core.errors import Refusal
from ..orm.types import Env, Records

KEPT_DAYS = 30


@dataclass(frozen=True)
class Claim:
    """What makes a repeated call the same call. A person's click has none of it."""

    owner: str | None = None
    key: str | None = None
    fingerprint: str | None = None
    revision: str | None = None


def claim(env: Env, call_id: str, wanted: Claim) -> Records:
    """This call's new receipt, or that of the earlier call with the same idempotency key."""
    if receipt := _insert(env, call_id, wanted):
        return receipt
    same = [("owner", "=", wanted.owner), ("key", "=", wanted.key)]
    first = receipt.search(same) if wanted.key else None
    if not first:
        raise Refusal("timeout", "The call waited too long and wrote nothing. Try again.")
    if first.fingerprint != wanted.fingerprint:
        message = "This idempotency key was used with other arguments. Use a new key."
        raise Refusal("idempotency_conflict", message)
    return first


def _insert(env: Env, call_id: str, wanted: Claim) -> Records:
    """A new receipt, or none if the call or the key has one."""
    row = {"call_id": call_id, "created_at": fields.Datetime.now(), **asdict(wanted)}
    # Raw query: ON CONFLICT waits for a simultaneous call with the same key. If that one
    # commits, this transaction fails as a conflict, and its next try finds the receipt.
    env.cr.execute(
        SQL(
            "INSERT INTO agent_receipt (%s) VALUES %s ON CONFLICT DO NOTHING RETURNING id",
            SQL(", ").join(map(SQL.identifier, row)),
            tuple(row.values()),
        ),
        log_exceptions=False,
    )
    return env["agent.receipt"]._gateway_sudo().browse(env.cr.fetchone() or ())


def complete(
    receipt: Records, outcome: Json, kept: Json | None = None, reply: str | None = None
) -> None:
    """A refused call frees its key, and only a keyed call keeps its reply."""
    replayable = bool(receipt.key and reply)
    receipt.write(
        {
            "outcome": compact(outcome),
            "key": replayable and receipt.key,
            "kept": replayable and compact(kept),
            "reply": replayable and reply,
        }
    )
    receipt.flush_recordset()


def outcome_or_fence(env: Env, call_id: str) -> Json | None:
    """The outcome of a write that was committed. An empty receipt in its place is a fence: once
    that is committed, the call has written nothing and never will."""
    outcome = _insert(env, call_id, Claim()).search([("call_id", "=", call_id)]).outcome
    return json.loads(outcome) if outcome else None


def remove_old(env: Env) -> None:
    past = fields.Datetime.now() - timedelta(days=KEPT_DAYS)
    env["agent.receipt"]._gateway_sudo().search([("created_at", "<", past)]).unlink()
