"""A draft says which agent made it, and asks its salesperson for a review."""

from markupsafe import Markup
from odoo import api, fields, models
from odoo.addons.agent_gateway.changes.payloads import as_paragraph
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.text import reveal
from odoo.addons.agent_gateway.orm.types import Records

from ..compat import SALESPERSON_DEFAULTS


class SaleOrder(models.Model):
    _inherit = "sale.order"

    # A name and not a relation: salespeople may not read agents, and it outlives the agent.
    # It is only a label. Whose draft an order is follows from `create_uid`, which nobody can set.
    agent_name = fields.Char("Drafted by Agent", readonly=True, copy=False, index="btree_not_null")

    @api.model
    def _agent_salesperson(self, customer: Records) -> int | bool:
        """The customer's salesperson, if that is still someone who works in this company."""
        # sudo: an agent's user may not read users. Only the id is taken, as Odoo's form takes it.
        partner = customer.sudo()
        for user in partner.user_id | partner.commercial_partner_id.user_id:
            if user.active and not user.share and self.env.company.id in user._get_company_ids():
                return int(user.id)
        return False

    @api.model
    def _agent_defaults(self) -> Json:
        names = [name for name in SALESPERSON_DEFAULTS if name in self._fields]
        # sudo: the company's standard headers and footers, which the agent never sees.
        return self.sudo().default_get(names) if names else {}

    def _agent_ask_for_review(self, note: str | None) -> None:
        # sudo: an agent's user may neither post nor schedule. The note is internal, and neither
        # it nor the activity sends any mail.
        order = self.sudo().with_context(mail_activity_quick_update=True)
        if note:
            title = self.env._("Note from agent %s, not verified:", self.agent_name)
            text = as_paragraph(reveal("\n".join(note.splitlines())))
            order._message_log(body=Markup("<p><b>%s</b></p>%s") % (title, text))
        if order.user_id:
            summary = order.with_context(lang=order.user_id.lang).env._("Review an agent's draft")
            order.activity_schedule(
                "mail.mail_activity_data_todo",
                date_deadline=fields.Date.context_today(self),
                summary=summary,
                user_id=order.user_id.id,
            )
