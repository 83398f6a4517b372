"""Totals against Odoo's own reports, on generated data with mixed units, signs and currencies."""

import random
from collections import Counter

from odoo import Command
from odoo.addons.agent_gateway.kernel.compat import ODOO_19

from .test_answers import TOTAL, AnswerCase

UNIT = "product_uom_id" if ODOO_19 else "product_uom"
LINES = ["product_id", "product_uom_qty", "price_subtotal", "order_partner_id"]
INVOICES = ["partner_id", "amount_residual", "amount_residual_signed", "invoice_date"]


class TestTotals(AnswerCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        rng, euro = random.Random(13), cls.env.ref("base.EUR")
        euro.active = True
        cls.units = cls.env.ref("uom.product_uom_unit") | cls.env.ref("uom.product_uom_dozen")
        cls.products = cls.product.create([{"name": f"Part {n}"} for n in range(8)])
        lines = [
            {
                "product_id": product.id,
                "product_uom_qty": rng.randint(1, 30),
                "price_unit": rng.randint(1, 99),
                UNIT: rng.choice(cls.units).id,
            }
            for product in [*cls.products, *rng.choices(cls.products, k=16)]
        ]
        cls.order = cls.make_order(order_line=list(map(Command.create, lines)))
        cls.invoices = cls.env["account.move"].create(
            [
                {
                    "move_type": kind,
                    "partner_id": cls.customer.id,
                    "currency_id": currency.id,
                    "invoice_date": f"2021-03-{rng.randint(1, 28):02}",
                    "invoice_line_ids": [
                        Command.create(
                            {"name": "x", "price_unit": rng.randint(1, 999), "tax_ids": []}
                        )
                    ],
                }
                for kind in ("out_invoice", "out_refund", "out_invoice")
                for currency in euro | cls.company.currency_id
            ]
        )
        cls.invoices.action_post()

    def of_lines(self, read=(*LINES, UNIT), **request):
        key = self.reader({"sale.order.line": list(read)})
        ours = [["order_partner_id", "=", self.customer.id]]
        return self.call(key, TOTAL, model="sale.order.line", domain=ours, **request)

    def of_invoices(self, key, **request):
        ours = [["partner_id", "=", self.customer.id]]
        return self.call(key, TOTAL, model="account.move", domain=ours, **request)["groups"]

    def test_units_are_kept_apart_and_come_to_what_sales_analysis_says(self):
        groups = self.of_lines(measures=["product_uom_qty:sum"])["groups"]
        pieces = dict(zip(self.units.mapped("name"), (1, 12), strict=True))
        self.assertEqual({group["unit"] for group in groups}, set(pieces))
        reported = self.env["sale.report"].search([("partner_id", "=", self.customer.id)])
        total = sum(group["product_uom_qty:sum"] * pieces[group["unit"]] for group in groups)
        self.assertAlmostEqual(total, sum(reported.mapped("product_uom_qty")), 2)

    def test_credit_notes_are_kept_apart_and_net_out_as_in_the_ledger(self):
        key = self.reader({"account.move": [*INVOICES, "move_type"]})
        net = Counter()
        for group in self.of_invoices(
            key, group_by=["partner_id"], measures=["amount_residual:sum"]
        ):
            sign = {"out_invoice": 1, "out_refund": -1}[group["move_type"]]
            net[group["currency"]] += sign * group["amount_residual:sum"]
        owed = self.invoices.line_ids.filtered(lambda line: line.display_type == "payment_term")
        by_currency = owed.grouped("currency_id").items()
        self.assertEqual(
            dict(net), {c.name: sum(own.mapped("amount_currency")) for c, own in by_currency}
        )
        [signed] = self.of_invoices(key, measures=["amount_residual_signed:sum"])
        self.assertAlmostEqual(signed["amount_residual_signed:sum"], self.customer.credit, 2)

    def test_a_sum_is_refused_where_the_policy_hides_what_keeps_it_apart(self):
        masked = {"read": [*INVOICES, "move_type"], "mask": {"move_type": "redact"}}
        for model, rule, measure, named in (
            ("account.move", INVOICES, "amount_residual:sum", "move_type"),
            ("account.move", masked, "amount_residual:avg", "move_type"),
            ("sale.order.line", LINES, "product_uom_qty:sum", UNIT),
            ("stock.quant", ["quantity"], "quantity:sum", "product_id"),
        ):
            key = self.reader({model: rule})
            body = self.refusal("policy_denied", key, TOTAL, model=model, measures=[measure])
            self.assertIn(named, body["message"])

    def test_a_stock_figure_is_kept_apart_by_its_products_unit(self):
        key = self.reader({"stock.quant": ["quantity", "product_id", "location_id"]})
        place = self.env.ref("stock.stock_location_stock").copy({"name": "Bay"})
        for unit, quantity in zip([*self.units, self.units[0]], (20, 2, 5), strict=True):
            product = self.product.create(
                {"name": "Stocked", "is_storable": True, "uom_id": unit.id}
            )
            self.env["stock.quant"]._update_available_quantity(product, place, quantity)
        request = {"domain": [["location_id", "=", place.id]], "measures": ["quantity:sum"]}
        groups = self.call(key, TOTAL, model="stock.quant", **request)["groups"]
        self.assertEqual(
            {g["unit"]: g["quantity:sum"] for g in groups},
            dict(zip(self.units.mapped("name"), (25, 2), strict=True)),
        )

    def test_groups_are_sorted_filtered_and_paged(self):
        sums = {
            p.id: sum(own.mapped("price_subtotal"))
            for p, own in self.order.order_line.grouped("product_id").items()
        }
        best = sorted(sums, key=sums.get, reverse=True)
        request = {"group_by": ["product_id"], "order": "price_subtotal:sum DESC"}
        page = self.of_lines(**request, limit=3, offset=1)
        self.assertEqual([group["product_id"]["id"] for group in page["groups"]], best[1:4])
        self.assertEqual((page["total"], page["has_more"]), (8, True))
        self.assertEqual(page["overall"][0]["price_subtotal:sum"], self.order.amount_untaxed)
        above = ["price_subtotal:sum", ">", sums[best[2]]]
        for having in (above, [above, ["count", ">=", 1]], ["|", above, ["count", "=", 0]]):
            self.assertEqual(self.of_lines(**request, having=having)["total"], 2)

    def test_dates_have_an_earliest_and_a_latest(self):
        days = [str(day) for day in self.invoices.mapped("invoice_date")]
        key, measures = (
            self.reader({"account.move": INVOICES}),
            ["invoice_date:min", "invoice_date:max"],
        )
        [group] = self.of_invoices(key, measures=measures)
        self.assertEqual([group[name] for name in measures], [min(days), max(days)])
        self.assertEqual(self.of_invoices(key, having=["invoice_date:max", "<", max(days)]), [])
        key = self.reader({"sale.order": ["date_order", "partner_id"]})
        request = {
            "group_by": ["partner_id"],
            "having": ["date_order:max", "=", str(self.order.date_order.date())],
        }
        groups = self.call(key, TOTAL, model="sale.order", **request)["groups"]
        self.assertIn(self.customer.id, [group["partner_id"]["id"] for group in groups])

    def test_a_masked_field_neither_sorts_nor_filters_groups(self):
        rule = {"read": LINES, "mask": {"product_uom_qty": "hash", "price_subtotal": "hash"}}
        key = self.reader({"sale.order.line": rule})
        for request in (
            {"order": "price_subtotal:max"},
            {"having": ["price_subtotal:sum", ">", 1]},
        ):
            self.refusal("policy_denied", key, TOTAL, model="sale.order.line", **request)

    def test_the_sales_summary_is_refused_where_it_would_count_hidden_lines(self):
        hiding = {"sale.order.line": {"domain": [["product_uom_qty", "<", 5]]}}
        key = self.reader(hiding, "odoo_sales_summary")
        self.assertIn("merges", self.refusal("policy_denied", key, "odoo_sales_summary")["message"])
        part = self.products[0]
        key = self.reader(
            {"sale.order.line": {"domain": [["product_id", "=", part.id]]}}, "odoo_sales_summary"
        )
        lines = self.order.order_line.filtered(lambda line: line.product_id == part)
        total = self.call(key, "odoo_sales_summary", state="any")["total"]
        self.assertEqual(total["amount_untaxed"], sum(lines.mapped("price_subtotal")))
