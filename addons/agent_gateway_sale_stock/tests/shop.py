"""The shop's stock, in two warehouses."""

from odoo.addons.agent_gateway_sale.tests.shop import sell


def stock_up(env, shop):
    """Chairs: 60 on hand, 12 free and 4 forecast in WH, and 7 in EAST."""
    shop.main = env.ref("stock.warehouse0")
    shop.east = env["stock.warehouse"].create({"name": "East", "code": "EAST"})
    (shop.chair | shop.teal_desk | shop.ochre_desk).is_storable = True
    for warehouse, quantity in ((shop.main, 60), (shop.east, 7)):
        env["stock.quant"]._update_available_quantity(shop.chair, warehouse.lot_stock_id, quantity)
    customer = env["res.partner"].create({"name": "Early Bird"})
    for quantity in (48, 8):
        order = sell(customer, (shop.chair, quantity), date="2020-01-01", warehouse_id=shop.main.id)
    order.picking_ids.do_unreserve()
