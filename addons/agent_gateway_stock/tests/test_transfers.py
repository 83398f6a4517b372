import random
from datetime import datetime, timedelta

from odoo import Command
from odoo.addons.agent_gateway.api import ODOO_19
from odoo.addons.agent_gateway.tests import contract
from odoo.addons.agent_gateway.tests.common import GatewayCase

SEARCH, OUTLOOK = "odoo_search_transfer", "odoo_stock_outlook"


class StockCase(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.home = cls.env.ref("stock.warehouse0")
        cls.annex = cls.home.create({"name": "Annex", "code": "ANX"})
        cls.firm = cls.env["res.partner"].create({"name": "Kestrel Kitchens"})
        cls.goods = cls.env["product.product"].create(
            [{"name": f"Tern Tile {n}", "is_storable": True} for n in range(9)]
        )
        cls.key = cls.role_key("warehouse")

    @classmethod
    def transfer(cls, way, product, quantity, *, days=3, warehouse=None, **values):
        kind = (warehouse or cls.home)[f"{way}_type_id"]
        places = {
            "location_id": kind.default_location_src_id.id,
            "location_dest_id": kind.default_location_dest_id.id,
        }
        move = {"product_id": product.id, "product_uom_qty": quantity, **places}
        picking = (
            cls.env["stock.picking"]
            .with_company(kind.company_id)
            .create(
                {
                    "picking_type_id": kind.id,
                    "partner_id": cls.firm.id,
                    "move_ids": [Command.create({**move, **({} if ODOO_19 else {"name": "-"})})],
                    **places,
                    **values,
                }
            )
        )
        picking.action_confirm()
        picking.scheduled_date = datetime.now().replace(microsecond=0) + timedelta(days)
        return picking

    def shelve(self, product, quantity, warehouse):
        self.env["stock.quant"]._update_available_quantity(
            product, warehouse.lot_stock_id, quantity
        )


class TestTransfers(StockCase):
    def found(self, key=None, **request):
        return [row["id"] for row in self.call(key or self.key, SEARCH, **request)["transfers"]]

    def test_an_open_transfer_shows_no_date_done(self):
        picking = self.transfer("out", self.goods[0], 1, date_done="2020-01-01")
        [row] = self.call(self.key, SEARCH, query=picking.name)["transfers"]
        self.assertEqual(("scheduled_date" in row, "date_done" in row), (True, False))

    def test_figures_and_shortages_equal_odoos_own(self):
        rng, south = random.Random(15), self.env["res.company"].create({"name": "South"})
        far = self.home.search([("company_id", "=", south.id)]) or self.home.create(
            {"name": "Far", "code": "FAR", "company_id": south.id}
        )
        for product in self.goods:
            places = rng.choices([self.home, self.home, self.annex, far], k=3)
            self.shelve(product, rng.randint(1, 9), places[0])
            self.transfer("out", product, rng.randint(1, 20), warehouse=places[1])
            self.transfer("in", product, rng.randint(1, 9), warehouse=places[2])
        for request, places in (({}, self.home | self.annex), ({"warehouse": "anx"}, self.annex)):
            own = self.goods.with_context(warehouse_id=places.ids)
            rows = self.call(self.key, OUTLOOK, query="Tern Tile", **request)["products"]
            self.assertEqual(
                [(r["on_hand"], r["free"], r["forecast"], bool(r["next_receipt"])) for r in rows],
                [
                    (p.qty_available, p.free_qty, p.virtual_available, p.incoming_qty > 0)
                    for p in own
                ],
            )
            for row in rows:
                self.assertEqual(sum(one["quantity"] for one in row["locations"]), row["on_hand"])
            short = self.call(self.key, OUTLOOK, query="Tern", short_only=True, **request)[
                "products"
            ]
            expected = {p.id: -p.virtual_available for p in own if p.virtual_available < 0}
            self.assertTrue(expected)
            self.assertEqual({row["id"]: row["shortfall"] for row in short}, expected)

    def test_the_next_receipt_is_the_earliest_that_is_still_expected(self):
        tile = self.goods[0]
        self.transfer("in", tile, 1, days=1).action_cancel()
        first, _later = (self.transfer("in", tile, 5, days=days) for days in (2, 6))
        [row] = self.call(self.key, OUTLOOK, query="Tern Tile 0")["products"]
        self.assertEqual(
            (row["next_receipt"]["transfer"], row["next_receipt"]["quantity"]), (first.name, 5)
        )

    def test_late_transfers_are_found_by_direction_partner_product_and_order(self):
        tile, other = self.goods[:2]
        out, receipt = (
            self.transfer("out", tile, 2, days=-2),
            self.transfer("in", other, 1, days=-5),
        )
        coming = self.transfer("out", tile, 1, origin="S-TERN-7")
        self.transfer("out", tile, 1, days=-9).action_cancel()
        self.assertEqual(self.found(query="kestrel", late=True), [receipt.id, out.id])
        self.assertEqual(self.found(product="Tern Tile 0", state="open"), [coming.id, out.id])
        self.assertEqual(self.found(query="s-tern-7", late=False), coming.ids)
        [row] = self.call(self.key, SEARCH, query="Kestrel", late=True, direction="outgoing")[
            "transfers"
        ]
        [move] = row["moves"]
        self.assertEqual(
            (row["late"], move["product"]["name"], move["demand"]), (True, tile.name, 2)
        )

    def test_a_warehouse_that_the_policy_does_not_name_is_in_no_reply(self):
        tile, key = self.goods[0], self.role_key("warehouse", warehouses=["ANX"])
        self.shelve(tile, 77, self.home)
        own, _other = (self.transfer("in", tile, 4, warehouse=w) for w in (self.annex, self.home))
        self.assertEqual(self.found(key, query="Kestrel"), own.ids)
        [row] = self.call(key, OUTLOOK, query=tile.name)["products"]
        self.assertEqual((row["forecast"], row["locations"]), (4, []))
        self.refusal("not_found", key, OUTLOOK, warehouse="WH")

    def test_a_hidden_figure_neither_shows_nor_filters(self):
        self.shelve(self.goods[0], 7171, self.home)
        key = self.role_key("warehouse", deny={"fields": ["stock.quant.quantity"]})
        self.assertNotIn("7171", str(self.call(key, OUTLOOK, query="Tern")))
        self.refusal("policy_denied", key, OUTLOOK, short_only=True)


class TestContract(contract.Contract, StockCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        pickings = [cls.transfer("in", product, 1) for product in cls.goods]
        pickings[-1].origin = "O-CONTRACT"
        cls.fixture = contract.Fixture(
            pack="agent.pack.stock",
            calls={
                SEARCH: lambda size: {"limit": size},
                OUTLOOK: lambda size: {"query": "Tern", "limit": size},
            },
            record=pickings[-1],
            secret="origin",
            groups=("stock.group_stock_user",),
        )
