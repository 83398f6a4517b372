"""Which outsiders' messages and which files a key has read of late."""

from datetime import datetime, timedelta

from odoo import fields

from ..core.canonical import Json
from ..orm.types import Env, Records
from .access import Access

REMEMBERED = timedelta(minutes=30)


def note(call: Access, records: Records, text: str | None = None) -> None:
    """A tool says what it returns. A file comes with its text, which is dear to extract again."""
    if records:
        ids = ",".join(map(str, records.ids))
        row = {"key_ref": call.caller.key_id, "model": records._name, "res_ids": ids}
        call.readings.append({**row, "text": text and text.replace("\x00", "")})


def keep(env: Env, rows: list[Json]) -> None:
    """With the call's audit entry, so that no such text is returned unless it is remembered."""
    if rows:
        now = fields.Datetime.now()
        env["agent.reading"]._gateway_sudo().create([{**row, "time": now} for row in rows])


def recent(env: Env, key_id: int) -> Records:
    own = [("key_ref", "=", key_id), ("time", ">=", _horizon())]
    return env["agent.reading"]._gateway_sudo().search(own, order="id desc")


def forget_old(env: Env) -> None:
    env["agent.reading"]._gateway_sudo().search([("time", "<", _horizon())]).unlink()


def _horizon() -> datetime:
    now: datetime = fields.Datetime.now()
    return now - REMEMBERED
