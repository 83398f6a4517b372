"""No reading tool's reply depends on what the policy hides."""

import json
import random

from .common import GET, PREVIEW, PRODUCTS, SEARCH, SUMMARY, SalesCase, lines
from .shop import sell

MARKS = {"email": "qmarked@example.com", "phone": "+1 555 867 2001", "vat": "ZXMARK77001234"}
SAME_MASKS = {"email": "qother@example.com", "phone": "+44 20 7946 2001", "vat": "AAOTHER991234"}
RULES = {
    "res.partner": {"read": ["name", "phone"], "write": ["phone"], "mask": {"phone": "last4"}},
    "sale.order": {
        "read": ["client_order_ref"],
        "mask": {"client_order_ref": "last4"},
        "domain": [["origin", "!=", "hidden"]],
    },
}
TEXTS = ("Wombat", "Works", "Quokka", "qmarked", "qother", "867", "ZXMARK", "PO-A", "PO-B", "7731")
TEXTS += ("qmarked@example.com", "+1 555 867 2001", "qmarkd", "Bea qmarked", "PO-A-7713", "Wombta")
GROUPS = ("month", "customer", "product", "salesperson")


class TestInterference(SalesCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.marked = cls.wombat.with_context(no_vat_validation=True)
        cls.marked.write(MARKS)
        cls.order = sell(cls.wombat, (cls.chair, 2), client_order_ref="PO-A-7731")
        cls.outside = sell(cls.wombat, (cls.shop.fitting, 1), state="draft", origin="hidden")
        cls.key = cls.sales_key(["erp_propose_write", "erp_proposal_status"], models=RULES)

    def generated_calls(self, count):
        rng, customers = random.Random(3), (self.wombat | self.shop.buyer | self.shop.numbat).ids
        for _ in range(count):
            text, customer = rng.choice(TEXTS), rng.choice(customers)
            state = {"state": rng.choice(["any", "sale", "quotation"])}
            yield rng.choice(
                [
                    (PRODUCTS, {"query": text}),
                    (SEARCH, {rng.choice(["query", "customer"]): text, **state}),
                    (SEARCH, {"customer_id": customer, **state}),
                    (GET, {"order_id": rng.choice((self.order | self.outside).ids)}),
                    (SUMMARY, {"group_by": rng.sample(GROUPS, 2), **state}),
                    (PREVIEW, {"customer_id": customer, "lines": lines((self.shop.fitting, 1))}),
                    ("odoo_search_partner", {rng.choice(["query", "email", "phone"]): text}),
                    (SUMMARY, {"customer": text, **state}),
                    ("erp_proposal_status", {}),
                ]
            )

    def replies(self, calls):
        replies = [self.send("call_tool", key=self.key, tool=t, arguments=a) for t, a in calls]
        for reply in replies:
            reply.get("refusal", {}).pop("call_id", None)
            reply.get("result", {}).get("order", {}).pop("date_order", None)  # A preview's is now.
        return replies

    def test_changing_only_hidden_values_never_changes_a_reply(self):
        change = {"model": "res.partner", "ids": self.wombat.ids, "values": {"phone": "1"}}
        self.call(self.key, "erp_propose_write", **change)
        calls = list(self.generated_calls(110))
        before = self.replies(calls)
        self.marked.write(SAME_MASKS)
        self.chair.standard_price = 61.5
        self.order.client_order_ref = "PO-B-7731"
        self.outside.order_line.write({"product_uom_qty": 9, "price_unit": 3})
        for call, old, new in zip(calls, before, self.replies(calls), strict=True):
            self.assertEqual(new, old, call)
        answered = {tool for (tool, _), r in zip(calls, before, strict=True) if "result" in r}
        self.assertEqual(len(answered), 7)

    def test_the_marked_customer_appears_in_no_reply_or_audit_entry(self):
        draft = ("odoo_create_sale_order_draft", self.request(note=MARKS["email"]))
        replies = self.replies([*self.generated_calls(40), draft])
        self.assertEqual(replies[-1]["result"]["order"]["customer"]["name"], "Wombat Works")
        summaries = self.entries(self.agent_of(self.key)).mapped("summary")
        for mark in ("qmarked", "555 867", "ZXMARK"):
            self.assertNotIn(mark, json.dumps([replies, summaries]))
