"""Issuing a key from the agent's form."""

from odoo import api, fields, models

from ..core import clients
from ..core.canonical import Json
from ..models.agent_key import DEFAULT_DAYS
from ..orm.types import Records


class KeyIssue(models.TransientModel):
    _name = "agent.key.issue"
    _description = "Issue an Agent Key"

    agent_id = fields.Many2one("agent.agent", required=True, ondelete="cascade")
    agent_company_ids = fields.Many2many(related="agent_id.company_ids")
    company_id = fields.Many2one(
        "res.company",
        compute="_compute_company",
        store=True,
        readonly=False,
        ondelete="cascade",
        help="The key works in this company only.",
    )
    operator_id = fields.Many2one(
        "res.users",
        domain=[("share", "=", False)],
        ondelete="cascade",
        help="The person on whose behalf the agent acts. It then sees no more than they do.",
    )
    days = fields.Integer(
        "Valid for Days",
        default=DEFAULT_DAYS,
        required=True,
        help="Administrators are warned two weeks before the key expires.",
    )

    @api.depends("agent_id")
    def _compute_company(self) -> None:
        for wizard in self:
            companies = wizard.agent_id.company_ids
            wizard.company_id = (companies & self.env.company) or companies[:1]

    def action_issue(self) -> Json:
        key = self.agent_id._issue_key(self.company_id, self.operator_id, self.days)
        return self.env["agent.key.show"]._open(self.agent_id, key)


class KeyShow(models.AbstractModel):
    """A dialog that the browser draws by itself.

    A form would send the key back with each request, and Odoo 19 caches those on disk.
    """

    _name = "agent.key.show"
    _description = "Show an Agent Key"

    @api.model
    def _open(self, agent: Records, key: str, then: Json | None = None) -> Json:
        """``then`` is an action to run when the person is done."""
        texts = clients.configurations(
            agent=agent.name, url=agent.get_base_url(), database=self.env.cr.dbname, key=key
        )
        return {
            "type": "ir.actions.client",
            "tag": "agent_gateway.show_key",
            "name": self.env._("The Key Is Shown Once"),
            "target": "new",
            "context": {"default_key": key, "footer": False},
            "params": {"configurations": texts, "next": then or False},
        }
