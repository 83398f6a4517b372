"""Removes the unmasked values that closed proposals and applied changes hold, once they are old."""

from datetime import timedelta

from odoo import fields
from odoo.tools import split_every

from ..audit import old_values, outbox
from ..door.settings import setting
from ..orm.types import Records
from . import stored

FIRST_DAYS = 365


def remove_old(proposals: Records) -> None:
    env, proposals = proposals.env, proposals._gateway_sudo()
    days = int(setting(env, "retention_days") or 0)
    if days <= 0:
        return
    past = fields.Datetime.now() - timedelta(days=days)
    being_undone = proposals.search([("state", "in", stored.OPEN), ("undone_id", "!=", False)])
    old = proposals.search([("state", "not in", stored.OPEN), ("write_date", "<", past)])
    old -= being_undone.undone_id
    for some in split_every(1000, old.ids, proposals.browse):
        some.unlink()
    # The row stays, so that a record still leads to the call that changed it.
    replaced = (
        env["agent.touch"]._gateway_sudo().search([("time", "<", past), ("changes", "!=", False)])
    )
    replaced.write({"changes": False, "salt": False})
    if old or replaced:
        removed = f"{len(old)} proposals, and the old values of {len(replaced)} changes"
        summary = f"{old_values.REMOVED.format(days)}: {removed}"
        outbox.post(env, {"event": "policy", "status": "ok", "summary": summary})
