"""Keeps which records a write really changed, in the transaction that changes them."""

from collections.abc import Iterable

from odoo import fields

from ..audit import old_values
from ..core.canonical import Json, compact
from ..orm.types import Env
from ..policy import denials, meaning
from .plan import Entry
from .trace import Trace


def keep(trace: Trace, call_id: str) -> int:
    env = trace.env
    new = [
        (model, record_id)
        for model, ids in trace.created.items()
        if ids and meaning.is_business(env[model])
        for record_id in sorted(ids - trace.deleted.get(model, set()))
    ]
    return store(env, call_id, [_plain(env, effect) for effect in trace.changed], new)


def _plain(env: Env, entry: Entry) -> Entry:
    known = env[entry["model"]]._fields
    changes = {n: both for n, both in entry["changes"].items() if denials.is_plain(env, known[n])}
    return Entry(model=entry["model"], id=entry["id"], changes=changes)


def store(env: Env, call_id: str, changed: Iterable[Entry], new: Iterable[tuple[str, int]]) -> int:
    """Returns about how many bytes that takes."""
    rows: list[Json] = [
        *({"model": model, "res_id": record_id, "is_new": True} for model, record_id in new),
        *(
            {"model": e["model"], "res_id": e["id"], **old_values.salted(compact(e["changes"]))}
            for e in changed
        ),
    ]
    shared = {"call_id": call_id, "time": fields.Datetime.now()}
    env["agent.touch"]._gateway_sudo().create([{**row, **shared} for row in rows])
    return len(compact(rows).encode())
