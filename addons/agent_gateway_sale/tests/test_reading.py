import json
from datetime import datetime

from odoo import Command

from .common import GET, PRODUCTS, SEARCH, SUMMARY, SalesCase
from .shop import sell

MARCH = {"date_from": "2021-03-01", "date_to": "2021-03-31"}


class TestReading(SalesCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        shop = cls.shop
        cls.own = sell(shop.wombat, (shop.chair, 10), client_order_ref="PO_7")
        cls.buyers = sell(shop.buyer, (shop.lamp, 2), date="2021-03-31 22:30:00")
        cls.in_euros = sell(shop.numbat, (shop.chair, 20), user_id=cls.seller.id)
        cls.quoted = sell(shop.wombat, (shop.teal_desk, 1), state="sent", date="2021-03-01")

    def found(self, key=None, **arguments):
        return [order["id"] for order in self.call(key or self.key, SEARCH, **arguments)["orders"]]

    def products(self, query):
        return [row["name"] for row in self.call(self.key, PRODUCTS, query=query)["products"]]

    def test_a_customers_orders_include_its_contacts_even_archived_ones_newest_first(self):
        self.shop.buyer.active = False
        expected = (self.buyers | self.own | self.quoted).ids
        self.assertEqual(self.found(customer="wombat"), expected)
        self.assertEqual(self.found(customer_id=self.wombat.id), expected)
        self.assertEqual(self.found(customer="wombat", limit=1, offset=1), self.own.ids)

    def test_an_order_dated_to_the_microsecond_opens(self):
        self.own.date_order = datetime(2021, 3, 2, 9, 30, 5, 526769)
        order = self.call(self.key, GET, order_id=self.own.id)["order"]
        self.assertRegex(order["date_order"], r"^2021-03-02T\d\d:30:05[+-]\d\d:00$")

    def test_a_policy_can_open_sales_analysis_by_itself(self):
        self.env.flush_all()
        key = self.make_key(models={"sale.report": {"read": ["name", "product_uom_qty"]}})
        domain = [["name", "=", self.own.name]]
        found = self.call(key, "erp_search_read", model="sale.report", domain=domain)["records"]
        quantities = self.own.order_line.mapped("product_uom_qty")
        self.assertEqual([row["product_uom_qty"] for row in found], [sum(quantities)])

    def test_the_candidates_of_an_ambiguous_name_count_as_rows(self):
        key = self.sales_key(quota={"rows_per_day": 3})
        self.assertEqual(
            len(self.refusal("ambiguous", key, SEARCH, customer="Works")["candidates"]), 2
        )
        self.assertNotIn(
            "candidates", self.refusal("quota_exceeded", key, SEARCH, customer="Works")
        )

    def test_orders_are_found_by_state_number_and_reference(self):
        self.assertEqual(self.found(customer="wombat", state="quotation"), self.quoted.ids)
        self.assertEqual(self.found(query=self.own.name), self.own.ids)
        self.assertEqual(self.found(query="po_7"), self.own.ids)
        self.assertEqual(self.found(query="P__7"), [])

    def test_a_day_is_a_day_in_the_agents_time_zone(self):
        day = {"date_from": "2021-03-31", "date_to": "2021-03-31"}
        self.assertEqual(self.found(**day), self.buyers.ids)
        madrid = self.sales_key(timezone="Europe/Madrid")
        self.assertEqual(self.found(madrid, **day), [])
        groups = self.call(madrid, SUMMARY, group_by=["month"], date_to="2021-04-01")["groups"]
        self.assertEqual(
            [(g["month"], g["orders"]) for g in groups], [("2021-03", 2), ("2021-04", 1)]
        )
        self.refusal(
            "invalid_arguments", madrid, SEARCH, date_from="2021-04-01", date_to="2021-03-01"
        )

    def test_an_ambiguous_name_gives_candidates_and_a_whole_name_does_not(self):
        candidates = self.refusal("ambiguous", self.key, SEARCH, customer="Works")["candidates"]
        self.assertEqual([row["city"] for row in candidates], ["Austin", "Lyon"])
        self.wombat.create({"name": "Numbat Works Canada"})
        self.assertEqual(self.found(customer="numbat works"), self.in_euros.ids)
        self.wombat.create({"name": "Wombat warehouse", "parent_id": self.wombat.id})
        self.assertEqual(len(self.found(customer="wombat")), 3)
        self.refusal("not_found", self.key, SEARCH, customer="Nobody of that name")

    def test_an_order_says_how_much_is_delivered_and_invoiced(self):
        self.shop.fitting.invoice_policy = "delivery"
        order = sell(self.wombat, (self.shop.fitting, 5))
        order.order_line.qty_delivered = 2
        order._create_invoices()
        order.order_line[0].qty_delivered = 3
        order.order_line = [Command.create({"display_type": "line_note", "name": "Ring first"})]
        line, note = self.call(self.key, GET, order_id=order.id)["order"]["lines"]
        self.assertEqual((line["quantity"], line["delivered"], line["invoiced"]), (5, 3, 2))
        self.assertEqual((note["display_type"], note["description"]), ("line_note", "Ring first"))

    def test_the_line_of_an_archived_product_keeps_its_description(self):
        self.shop.lamp.active = False
        [line] = self.call(self.key, GET, order_id=self.buyers.id)["order"]["lines"]
        self.assertEqual(line["description"], "Quokka Lamp")

    def test_products_are_found_by_name_reference_barcode_and_variant(self):
        for query in ("chair quokka", "qk-1", "4000000000017"):
            self.assertEqual(self.products(query), ["Quokka Chair"])
        desks = ["Quokka Desk (Teal)", "Quokka Desk (Ochre)"]
        self.assertEqual(self.products("Quokka Desk"), desks)
        self.assertEqual(self.products(desks[1]), desks[1:])
        self.shop.lamp.sale_ok = False
        self.assertEqual(self.products("Quokka Lamp"), [])

    def test_a_product_shows_its_price_and_never_its_cost(self):
        reply = self.call(self.key, PRODUCTS, query="Quokka")
        prices = {row["id"]: (row["list_price"], row["currency"]) for row in reply["products"]}
        self.assertEqual(prices[self.shop.ochre_desk.id], (325, "USD"))
        self.assertNotIn("37.77", json.dumps(reply))

    def test_totals_are_converted_and_state_what_they_count(self):
        reply = self.call(self.key, SUMMARY, **MARCH)
        self.assertEqual(
            (self.in_euros.amount_untaxed, self.in_euros.currency_id.name), (1000, "EUR")
        )
        self.assertEqual(
            reply["groups"], [{"amount_untaxed": 2900, "amount_total": 3078, "orders": 3}]
        )
        self.assertEqual((reply["currency"], reply["states"]), ("USD", ["sale"]))
        self.assertEqual(
            reply["period"], {"from": "2021-03-01", "to": "2021-03-31", "timezone": "UTC"}
        )

    def test_every_grouping_agrees_with_sales_analysis(self):
        march = [("date", ">=", "2021-03-01"), ("date", "<", "2021-04-01"), ("state", "=", "sale")]
        analysis = self.env["sale.report"].with_context(tz="UTC")
        periods = {unit: f"date:{unit}" for unit in ("day", "week", "month", "quarter", "year")}
        related = {"salesperson": "user_id", "customer": "commercial_partner_id"}
        for name, key in {**periods, **related, "product": "product_id"}.items():
            with self.subTest(name):
                rows = analysis._read_group(march, [key], ["price_total:sum"])
                groups = self.call(self.key, SUMMARY, group_by=[name], **MARCH)["groups"]
                self.assertCountEqual([g["amount_total"] for g in groups], [row[1] for row in rows])

    def test_a_cut_list_of_groups_starts_with_the_largest_and_keeps_the_whole_total(self):
        reply = self.call(self.sales_key(max_records=1), SUMMARY, group_by=["customer"], **MARCH)
        self.assertEqual([group["customer"]["name"] for group in reply["groups"]], ["Numbat Works"])
        self.assertEqual((reply["has_more"], reply["total"]["amount_untaxed"]), (True, 2900))
        limited = self.call(self.key, SUMMARY, group_by=["customer"], limit=1, **MARCH)
        self.assertEqual({**limited, "list_url": ""}, {**reply, "list_url": ""})

    def test_a_period_without_sales_has_no_group(self):
        reply = self.call(self.key, SUMMARY, date_to="1999-01-01")
        self.assertEqual((reply["groups"], reply["total"]["amount_total"]), ([], 0))
