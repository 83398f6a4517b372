"""Opens a reply's ``list_url`` for the person who follows it, under their own rights."""

from typing import Any

from odoo import api, models
from odoo.exceptions import AccessError, UserError

from ..kernel.core.canonical import Json
from ..kernel.core.errors import Refusal
from ..kernel.declarations.catalogue import packs
from ..kernel.door import callers, gates
from ..kernel.executor.operation import model_label
from ..kernel.executor.trace import only_through_the_executor
from ..kernel.scope import borrowing, hand_over

MAX_RECORDS = 100_000


class List(models.AbstractModel):
    _name = "agent.list"
    _description = "Agent List"

    @api.model
    def open(self, token: str) -> Json:
        if not self.env.user._is_internal():
            raise AccessError(self.env._("Only employees can open this link."))
        content: Any = hand_over.content_of(self.env, token)
        if not content:
            raise UserError(self.env._("This link is incomplete. Ask the assistant for a new one."))
        if len(content) == 2:
            return self._action(*content)
        try:
            listing = self._asked_again(*content)
            ids = list(listing.search(limit=MAX_RECORDS + 1).ids)
        except Refusal:
            raise UserError(self.env._("The agent can no longer answer this question.")) from None
        if len(ids) > MAX_RECORDS:
            raise UserError(self.env._("These are too many records. Ask for a shorter period."))
        action = self._action(listing.model, ids)
        return action if listing.group_by is None else self._as_total(action, listing)

    def _asked_again(
        self, agent_id: int, company_id: int, operator_id: int | None, tool: str, arguments: Json
    ) -> hand_over.Listing:
        """The reply is dropped. Only which records it is about is used."""
        caller = callers.keyless(self.env, agent_id, company_id, operator_id)
        admitted = gates.admit(self.env, caller, tool)
        call = admitted.call(self.env, "list")
        with only_through_the_executor(), borrowing.to_read(call):
            getattr(call.env[admitted.tool.pack], admitted.tool.method)(call, **arguments)
        listing: hand_over.Listing = call.listing
        return listing

    def _action(self, model: str, ids: list[int]) -> Json:
        """The person's own search leaves out the records that they may not see."""
        records = self.env[model].with_context(active_test=False).search([("id", "in", ids)])
        name = self.env._("%s from the assistant", model_label(self.env, model))
        action = {
            "type": "ir.actions.act_window",
            "name": name,
            "res_model": model,
            "domain": [("id", "in", records.ids)],
            "views": [(False, "list"), (False, "form")],
            "context": {"active_test": False, "create": False},
        }
        for pack in packs(self.env):
            action = pack._list_action(action, records)
        return action

    def _as_total(self, action: Json, listing: hand_over.Listing) -> Json:
        measures, keys = list(dict.fromkeys(listing.measures)) or ["__count"], listing.group_by
        fields = self.env[action["res_model"]]._fields
        measures = [m for m in measures if m not in fields or fields[m].aggregator] or ["__count"]
        context = {
            "pivot_row_groupby": keys,
            "pivot_column_groupby": [],
            "pivot_measures": measures,
            "graph_groupbys": keys,
            "graph_measure": measures[0],
        }
        views = [(False, "pivot"), (False, "graph"), *action["views"]]
        return {**action, "views": views, "context": {**action["context"], **context}}
