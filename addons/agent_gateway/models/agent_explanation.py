"""Why Odoo refused a call, in its own words. They may hold any value, so the audit cannot."""

from datetime import timedelta

from odoo import api, fields, models

from ..kernel.core.errors import Refusal
from ..kernel.core.text import UNSTORABLE, cut

KEPT_DAYS = 30
MAX_LENGTH = 10_000


class Explanation(models.Model):
    _name = "agent.explanation"
    _inherit = ["agent.protected"]
    _description = "Agent Refusal Explanation"

    call_id = fields.Char(required=True, index=True)
    text = fields.Text()
    wanted = fields.Char(help="The grant that the call lacked: its kind, model and name.")

    def _keep(self, call_id: str, refusal: Refusal) -> None:
        text = UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", cut(refusal.withheld or "", MAX_LENGTH))
        wanted = refusal.wanted and " ".join(refusal.wanted)
        if text or wanted:
            self._gateway_sudo().create(
                {"call_id": call_id, "text": text or False, "wanted": wanted}
            )

    @api.autovacuum
    def _gc_old_explanations(self) -> None:
        past = fields.Datetime.now() - timedelta(days=KEPT_DAYS)
        self._gateway_sudo().search([("create_date", "<", past)]).unlink()
