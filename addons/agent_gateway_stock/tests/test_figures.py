"""Stock figures, which need neither Sales nor any of its rights."""

from odoo.addons.agent_gateway.tests.common import GatewayCase


class TestFigures(GatewayCase):
    def test_a_product_comes_with_the_stock_of_the_permitted_warehouses(self):
        chair = self.env["product.product"].create({"name": "Bilby Chair", "is_storable": True})
        east = self.env["stock.warehouse"].create({"name": "East", "code": "EAST"})
        self.env["stock.quant"]._update_available_quantity(chair, east.lot_stock_id, 7)
        key = self.make_key(tools=["odoo_search_product"], warehouses=["east"])
        reading = self.env.ref("agent_gateway.group_agent_read")
        reading.model_access.unlink()  # What the sales pack has given this group.
        [found] = self.call(key, "odoo_search_product", query="bilby")["products"]
        figures = {"warehouse": "EAST", "on_hand": 7, "free": 7, "forecast": 7}
        self.assertEqual((found["stock"], found["unit"]["name"]), ([figures], "Units"))
