"""A draft, or a further line on one, that is beyond the agent's limits and waits for a person."""

from odoo import models
from odoo.addons.agent_gateway.changes import snapshots, watch
from odoo.addons.agent_gateway.changes.operation import Change
from odoo.addons.agent_gateway.changes.sections import Section
from odoo.addons.agent_gateway.core.canonical import Json
from odoo.addons.agent_gateway.core.errors import Refusal
from odoo.addons.agent_gateway.orm.types import Env, Records
from odoo.addons.agent_gateway.scope.call import Call
from odoo.exceptions import AccessError

from ..scope import reads, replies
from ..scope.reads import AMOUNTS, LINE, ORDER, PARTNER, PRODUCT
from . import review

# Together with the lines, these are what a person approves.
_APPROVED = (*review.TERMS, "currency_id", *AMOUNTS)


class Quotation(models.AbstractModel):
    """The payload is a request of ``agent.drafting``. The plan adds the priced ``order``."""

    _name = "agent.operation.quotation"
    _inherit = ["agent.operation"]
    _description = "Agent Operation: Draft a Quotation"

    def _title(self, change: Change) -> str:
        if "order_id" in change.payload:
            return str(self.env._("Quotation line beyond the limits"))
        return str(self.env._("Quotation beyond the limits"))

    def _needs_person(self, call: Call, change: Change) -> bool:
        return True

    def _lock(self, call: Call, change: Change) -> None:
        self.env["agent.drafting"]._lock(call, change.payload)

    def _plan(self, call: Call, change: Change) -> Json:
        drafting, request = self.env["agent.drafting"], change.payload
        drafting._check_request(call, request, writing=True)
        existing = call.env[ORDER].browse(request.get("order_id"))
        before = replies.plain(existing, _APPROVED) if existing else {}
        with watch.dry_run(call) as trace:
            order, lines = drafting._store(call, request)
            after, priced = _approved(order, lines, request), drafting._plain(order, lines)
        if not existing:
            priced.update(id=None, name=None)
        return {
            "diff": [{"id": priced["id"], "changes": snapshots.changes(before, after)}],
            "order": {**priced, "order_line": after["order_line"]},
            "beyond_limits": drafting._beyond_limits(call, request, lambda: priced),
            "limits": call.policy.document.get("limits", {}),
            "automations": list(trace.automations),
        }

    def _perform(self, call: Call, change: Change) -> Records:
        drafting = self.env["agent.drafting"]
        order, lines = drafting._store(call, change.payload)
        approved = {name: both["to"] for name, both in change.plan["diff"][0]["changes"].items()}
        if _approved(order, lines, change.payload) != approved:
            message = "An automation in Odoo would store another quotation than the approved one"
            raise Refusal("business_rule", f"{message}, so nothing was changed.")
        drafting._announce(order, change.payload)
        return order

    def _show(self, call: Call, change: Change) -> Json:
        values, [entry] = change.plan["order"], change.plan["diff"]
        # Each of these refuses once the record has left the agent's scope.
        if values["id"]:
            call.scope(ORDER).get(values["id"])
        call.scope(PARTNER).get(values["partner_id"])
        call.scope(PRODUCT).get([line["product_id"] for line in values["order_line"]])
        order = replies.order(call, values)
        before: Json = {}
        if values["id"]:
            old = {"id": None, **{name: entry["changes"][name]["from"] for name in AMOUNTS}}
            [before] = replies.masked(reads.order_scope(call), [old], AMOUNTS)
        names = ("lines", *AMOUNTS) if values["id"] else ("customer", "lines", *AMOUNTS)
        warnings = self.env["agent.tools"]._order_warnings(call, values)
        if values["id"]:  # Only the new line is at hand, which is no order to compare.
            warnings = [found for found in warnings if found["code"] != "likely_duplicate"]
        after = {name: order[name] for name in names if name in order}
        return {
            "diff": [{"id": values["id"], "changes": snapshots.changes(before, after)}],
            "currency": order.get("currency"),
            "beyond_limits": change.plan["beyond_limits"],
            "warnings": warnings,
        }

    def _check_approver(self, change: Change) -> None:
        self.env[LINE].check_access("create")
        operation = "write" if change.plan["order"]["id"] else "create"
        if not all(_may(self.env, name, change.plan["order"]) for name in ("read", operation)):
            raise AccessError(self.env._("You may not make this quotation."))

    def _review(self, change: Change) -> list[Section]:
        if not _may(self.env, "read", change.plan["order"]):
            return [review.hidden(self.env)]
        return [review.priced(self.env, change.plan)]


def _approved(order: Records, lines: Records, request: Json) -> Json:
    values = replies.plain(order, _APPROVED)
    del values["id"]
    plain_lines = [{**replies.plain(line, reads.LINE_KEYS), "id": None} for line in lines]
    return {**values, "order_line": plain_lines, "internal_note": request.get("note")}


def _may(env: Env, operation: str, order: Json) -> bool:
    """Whether the current user has a right on an order, or would have it once that exists."""
    orders = env[ORDER]
    if order["id"]:
        return bool(orders.browse(order["id"]).exists().has_access(operation))
    if not orders.has_access(operation):
        return False
    values = {name: order[name] for name in ("partner_id", "user_id", "state")}
    unsaved = orders.new({**values, "company_id": env.company.id})
    rules = env["ir.rule"]._compute_domain(ORDER, operation) or []
    # sudo: as in Odoo's own check of record rules, which it skips for an unsaved record.
    return bool(unsaved.sudo().filtered_domain(rules))
