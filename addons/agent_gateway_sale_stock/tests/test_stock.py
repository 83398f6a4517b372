import yaml
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.addons.agent_gateway_sale.tests.common import ADD, CREATE, PRODUCTS, SalesCase
from odoo.exceptions import UserError

from .shop import stock_up

MAIN = {"warehouse": "WH", "on_hand": 60, "free": 12, "forecast": 4}
EAST = {"warehouse": "EAST", "on_hand": 7, "free": 7, "forecast": 7}


class TestStock(SalesCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        stock_up(cls.env, cls.shop)
        cls.eastern = cls.sales_key(warehouses=["east"])

    def stock(self, key=None, query="QK-1", **arguments):
        [product] = self.call(key or self.key, PRODUCTS, query=query, **arguments)["products"]
        return product["stock"]

    def shortages(self, reply):
        return [warning for warning in reply["warnings"] if warning["code"] == "short_stock"]

    def test_each_warehouse_has_its_own_three_figures(self):
        self.assertEqual(self.stock(), [MAIN, EAST])
        self.assertEqual(self.stock(warehouse=" east"), [EAST])
        self.assertEqual(self.stock(self.sales_key(operator=self.seller)), [MAIN, EAST])

    def test_what_is_not_stocked_has_no_stock_rather_than_zero(self):
        self.assertIsNone(self.stock(query="Quokka Fitting"))
        self.assertIsNone(self.stock(query="Quokka Lamp"))
        self.assertEqual(self.stock(query="Quokka Teal")[0]["on_hand"], 0)

    def test_a_warehouse_that_is_not_permitted_looks_like_a_missing_one(self):
        self.assertEqual(self.stock(self.eastern), [EAST])
        hidden, missing = (
            self.refusal("not_found", self.eastern, PRODUCTS, warehouse=code)["message"]
            for code in ("WH", "XX")
        )
        self.assertEqual(hidden.replace("WH", "XX"), missing)

    def test_archiving_the_only_permitted_warehouse_permits_no_other(self):
        self.shop.east.flush_recordset()
        self.cr.execute("UPDATE stock_warehouse SET active = false WHERE code = 'EAST'")
        self.env.invalidate_all()
        self.agent_of(self.eastern).max_records = 10
        self.assertEqual(self.stock(self.eastern), [])
        self.refuse("policy_denied", CREATE, self.request(), self.eastern)

    def test_a_draft_ships_from_the_forms_warehouse_if_that_is_permitted(self):
        self.assertEqual(self.draft().warehouse_id, self.shop.main)
        self.assertEqual(self.draft(key=self.eastern).warehouse_id, self.shop.east)
        self.seller.property_warehouse_id = self.shop.east
        key = self.sales_key(warehouses=["WH", "EAST"], operator=self.seller)
        self.assertEqual(self.draft(key=key).warehouse_id, self.shop.east)

    def test_short_stock_counts_all_lines_of_a_product_in_the_orders_warehouse(self):
        self.assertEqual(self.shortages(self.preview((self.chair, 4), (self.shop.fitting, 9))), [])
        self.assertEqual(self.shortages(self.preview((self.chair, 7), key=self.eastern)), [])
        order = self.draft((self.chair, 4))
        [warning] = self.shortages(self.call(self.key, ADD, **self.addition(order)))
        self.assertLessEqual({**MAIN, "product_id": self.chair.id}.items(), warning.items())

    def test_hidden_stock_gives_no_figure_and_no_warning(self):
        redacted = [{"warehouse": "WH", "on_hand": "***", "free": "***", "forecast": "***"}]
        masked = {"read": ["qty_available"], "mask": {"qty_available": "redact"}}
        narrowed = {"read": ["quantity"], "domain": [["quantity", "<", 10]]}
        for policy, expected in (
            ({"deny": {"models": ["stock.*"]}}, None),
            ({"warehouses": ["WH"], "models": {"product.product": masked}}, redacted),
            ({"warehouses": ["WH"], "models": {"stock.quant": narrowed}}, redacted),
        ):
            key = self.sales_key(**policy)
            self.assertEqual(self.stock(key), expected)
            reply = self.call(key, CREATE, **self.request((self.chair, 100)))
            self.assertEqual(self.shortages(reply), [])

    def test_warehouses_survive_export_and_import(self):
        agent = self.agent_of(self.eastern)
        revision, exported = agent.revision, files.dump(agent)
        self.assertEqual(yaml.safe_load(exported)["agents"][agent.name]["warehouses"], ["EAST"])
        files.load(self.env["agent.agent"], exported.encode())
        self.assertEqual((agent.revision, agent.warehouse_ids), (revision, self.shop.east))

    def test_an_unknown_code_or_an_empty_list_is_refused(self):
        for codes, message in ((["EASY"], "no warehouse.*'EASY'"), ([], "leave this key out")):
            with self.assertRaisesRegex(UserError, message):
                self.make_agent(warehouses=codes)
