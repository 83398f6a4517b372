"""The invoicing pack. It answers questions, and changes no invoice."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from odoo import models
from odoo.addons.agent_gateway import api

from .. import balances, finance, settlement
from ..invoice import ITEM, MOVE, PARTIAL, SPEC, TYPES

_NOTHING = api.Reads(())
_SEARCH = "odoo_search_invoice"
_READING = ["odoo_receivables", _SEARCH, "odoo_get_invoice"]
# From an invoice's line to the order that it bills, by the order's model.
_ORDERS = {"sale.order": "sale_line_ids", "purchase.order": "purchase_line_id"}
_SETTLED, _UNSETTLED = ["paid", "in_payment"], ["not_paid", "partial", "blocked"]
# They are positive on a credit note and on a bill too. The `_signed` ones net out.
_UNSIGNED = ("amount_untaxed", "amount_tax", "amount_total", "amount_residual")


class Invoicing(models.AbstractModel):
    _name = "agent.pack.account"
    _inherit = ["agent.document"]
    _description = "Agent Pack: Invoicing"

    _spec = SPEC

    def _model_labels(self) -> dict[str, str]:
        return {
            **super()._model_labels(),
            "account.move": self.env._("Invoice, bill or payment"),
            "account.move.line": self.env._("Line of an invoice, bill or payment"),
            "account.partial.reconcile": self.env._("Payment set against an invoice"),
        }

    def _summaries(self) -> dict[str, str]:
        return {
            **super()._summaries(),
            "odoo_search_invoice": self.env._("Find invoices and bills."),
            "odoo_get_invoice": self.env._("Show one invoice and its payments."),
            "odoo_receivables": self.env._("Show who owes what, and since when."),
        }

    def _profiles(self) -> list[api.Profile]:
        return [
            api.Profile(
                model="account.move",
                open_states=("draft",),
                apart=(api.Apart("move_type", _UNSIGNED),),
            ),
            api.Profile(
                model="account.move.line",
                parents=("move_id",),
                apart=(
                    api.Apart("move_type", ("quantity", "price_subtotal", "price_total")),
                    api.Apart("parent_state", ("balance",), if_readable=True),
                ),
            ),
            api.Profile(
                model="account.payment",
                open_states=("draft",),
                apart=(api.Apart("payment_type", ("amount",)),),
            ),
            *api.lookup_tables("account.payment.term", "account.journal", "account.tax"),
            *api.lookup_tables("account.fiscal.position", "account.incoterms"),
            api.Profile(
                model=api.PARTNER,
                catalogue_prices=("property_account_position_id",),
                closed=("autopost_bills",),  # It has the vendor's next bills posted unseen.
            ),
            *(
                api.Profile(model=model, catalogue_prices=("taxes_id", "supplier_taxes_id"))
                for model in ("product.product", "product.template")
            ),
        ]

    def _further_reads(self, tool: str) -> Mapping[str, api.Reads]:
        own = {ITEM: _NOTHING, PARTIAL: _NOTHING} if tool == "odoo_get_invoice" else {}
        return api.all_reads(super()._further_reads(tool), own)

    def _filtered(self, call: api.Call, arguments: api.Json) -> api.Domain:
        """An invoice is overdue as soon as one of its instalments is."""
        kind, state = arguments.get("kind"), arguments.get("state")
        domain: api.Domain = [("move_type", "in", TYPES[kind])] if kind else []
        if state in ("paid", "unpaid", "overdue"):
            domain.append(("payment_state", "in", _SETTLED if state == "paid" else _UNSETTLED))
        if state == "overdue":
            note = "Open credits are not taken off. Ask odoo_receivables before you chase anyone."
            call.remarks.notes.append(note)
            domain += self._due_by(call, str(call.today - timedelta(days=1)))
        return domain

    def _due_by(self, call: api.Call, day: str) -> api.Domain:
        """Those with an open instalment that is due by then."""
        call.needs(MOVE, "invoice_date_due")
        unpaid = [("display_type", "=", "payment_term"), ("reconciled", "=", False)]
        items = call.scope(ITEM).query([*unpaid, ("date_maturity", "<=", day)])
        return [
            ("state", "=", "posted"),
            ("move_type", "not in", ["out_refund", "in_refund"]),
            ("line_ids", "in", items),
        ]

    def _report(self, document: api.Records) -> str | None:
        """A draft is no invoice yet, and a bill is the vendor's own document."""
        is_ours = document.state == "posted" and document.move_type in TYPES["receivable"]
        return SPEC.report if is_ours else None

    def _printed(self, document: api.Records) -> api.Records:
        """One that has been issued is sent as it was."""
        return document.invoice_pdf_report_id or super()._printed(document)

    def _list_action(self, action: api.Json, records: api.Records) -> api.Json:
        """Invoices and bills each have a list of their own, from which they are paid and sent."""
        kinds = set(records.mapped("move_type")) if records._name == MOVE else None
        for kind, view in (("receivable", "out"), ("payable", "in")):
            if kinds and kinds <= set(TYPES[kind]):
                views = [(self.env.ref(f"account.view_{view}_invoice_tree").id, "list")]
                context = {**action["context"], "default_move_type": TYPES[kind][0]}
                return {**action, "views": [*views, (False, "form")], "context": context}
        return action

    def _get_document(self, call: api.Call, **arguments: Any) -> api.Json:
        reply = super()._get_document(call, **arguments)
        try:
            if self._hides_money(call):
                raise api.Refusal("policy_denied", "Amounts are hidden.")
            reply["invoice"] |= settlement.of(call, call.env[MOVE].browse(reply["invoice"]["id"]))
        except api.Refusal:
            reply["omitted"] += ["instalments", "payments"]
        return reply

    @api.tool(
        "odoo_receivables",
        level=api.Level.READ,
        reads={
            ITEM: _NOTHING,
            MOVE: _NOTHING,
            api.PARTNER: api.Reads(api.parties.CANDIDATE_FIELDS, api.PARTNER_MASKS),
        },
        supports=("account.account", "res.company", "res.currency"),
        arguments=api.schema.arguments(
            optional={
                "customer_id": api.schema.record_id(),
                "customer": api.schema.text("Or vendor."),
                "kind": api.schema.choice(*TYPES),
                "overdue_only": api.schema.flag(),
                **api.schema.PAGING,
            }
        ),
        result=api.schema.page(
            "customers",
            "id, name, due, overdue and ageing (by days overdue), all net; before_credits, credits",
            total={"type": "object", "description": "of all, also those beyond this page"},
            currency={"type": "string"},
        ),
    )
    def _receivables(self, call: api.Call, kind: str = "receivable", **given: Any) -> api.Json:
        """Who owes us, or with kind payable whom we owe: net, by age, largest first."""
        partner_id = api.parties.meant(call.scope(api.PARTNER), given, "customer")
        ledger = balances.Ledger(
            call, kind, self._accounts_of(call, partner_id) if partner_id else ()
        )
        page = ledger.page(
            overdue_only=given.get("overdue_only", False),
            limit=given.get("limit"),
            offset=given.get("offset", 0),
        )
        api.hand_over.total(ledger.items, ledger.domain, ["partner_id"], ["amount_residual"])
        if partner_id:
            names = api.record_names(call, api.PARTNER, [partner_id])
            page["customer"] = api.link(call, api.PARTNER, partner_id, names)
        return {**page, "kind": kind, "as_of": str(call.today)}

    def _accounts_of(self, call: api.Call, partner_id: int) -> list[int]:
        """The ledger books a contact's invoices on its company."""
        partners = call.scope(api.PARTNER).with_archived()
        company = partners.get(partner_id).commercial_partner_id.id
        if company != partner_id and partners.shows("parent_id") and partners.among([company]):
            call.remarks.notes.append("A contact's balance is that of its whole company.")
            return api.parties.with_contacts(partners, company)
        if not partners.shows("parent_id") or partners.grant.domain:
            call.remarks.notes.append("What is booked on a company out of reach is not counted.")
        return api.parties.with_contacts(partners, partner_id)

    def _parts(self) -> list[api.Part]:
        linked = (model for model, name in _ORDERS.items() if name in self.env[ITEM]._fields)
        return [
            api.Part(of=api.PARTNER, key="balance", tool="odoo_receivables", method="_balance_of"),
            *(
                api.Part(of=model, key="invoices", tool=_SEARCH, method="_of_order")
                for model in linked
            ),
        ]

    def _balance_of(self, call: api.Call, partner: api.Records) -> api.Json:
        """What it owes us, and under ``payable`` what we owe it, if anything."""
        ids = self._accounts_of(call, partner.id)
        owed, owing = (
            balances.Ledger(call, kind, ids).page(overdue_only=False, limit=1, offset=0)
            for kind in TYPES
        )
        payable = {"payable": owing["total"]} if owing["customers"] else {}
        return {**owed["total"], **payable, "currency": owed["currency"]}

    def _of_order(self, call: api.Call, order: api.Records) -> list[api.Json]:
        items = call.scope(ITEM).query([(f"{_ORDERS[order._name]}.order_id", "=", order.id)])
        return self._listed(call, [("line_ids", "in", items)])

    def _presets(self) -> dict[str, api.Preset]:
        invoice = {
            "read": ["name", "partner_id", "state"],
            "chatter": [*api.policy_format.CHATTER, "message"],
        }
        receivables = api.Preset(
            label=self.env._("Receivables"),
            description=self.env._(
                "Says who owes what and whether an invoice was paid, and logs notes and reminders."
                " An email that chases an invoice needs a person's approval."
            ),
            document=api.role([*_READING, "odoo_propose_message"], {MOVE: invoice}),
        )
        return {
            "receivables": receivables,
            "finance": finance.preset(self.env, _READING),
            "sales": api.Preset(document={"tools": [_SEARCH, "odoo_receivables"]}),
            "buyer": api.Preset(document={"tools": [_SEARCH]}),
            "steward": api.Preset(
                document={"models": {"account.payment.term": {"read": ["name"]}}}
            ),
        }
