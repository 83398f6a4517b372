"""An agent's few rights are enough where other apps change what Odoo reads on its behalf."""

import pytest

from devtools.installation import complaints

pytestmark = pytest.mark.slow

TOOLS = ["odoo_search_product", "odoo_get_sale_order", "odoo_create_sale_order_draft"]
POLICY = {"mode": "read-write", "tools": TOOLS}
SHOP = "https://shop.example"


def install_under_an_agent(lab, app, policy=POLICY):
    database = lab.database()
    odoo = lab.serve(database)
    key = odoo.make_agent(policy)
    odoo.server.kill()
    assert complaints(lab.installation.load(database, "-i", app)) == []
    odoo.server.start()
    odoo.admin("agent.agent", "action_restore_rights", odoo.admin("agent.agent", "search", []))
    return odoo, odoo.gateway(key)


def test_with_a_website_an_order_links_to_odoo_and_not_to_the_shop(lab):
    odoo, agent = install_under_an_agent(lab, "website")
    odoo.admin("website", "write", [odoo.admin.ref("website.default_website")], {"domain": SHOP})
    order_id = odoo.admin.ref("sale.sale_order_1")
    url = agent.call("odoo_get_sale_order", order_id=order_id)["order"]["url"]
    home = odoo.admin("ir.config_parameter", "get_param", "web.base.url")
    assert url == f"{home}/odoo/sale.order/{order_id}?db={odoo.db}"


def test_kits_and_dropship_have_odoos_own_figures(lab):
    """One test, since installing the two apps takes most of its time."""
    tools = [*TOOLS, "odoo_stock_outlook", "odoo_search_transfer", "odoo_search_purchase_order"]
    odoo, agent = install_under_an_agent(lab, "mrp,stock_dropshipping", {**POLICY, "tools": tools})
    check_a_kit(odoo, agent)
    check_a_dropship(odoo, agent)


def check_a_kit(odoo, agent):
    kit, leg = odoo.admin(
        "product.product", "create", [{"name": n, "is_storable": True} for n in ("Stool", "Peg")]
    )
    [template, _] = odoo.admin.read("product.product", kit, "product_tmpl_id")
    parts = [(0, 0, {"product_id": leg, "product_qty": 3})]
    bill = {"product_tmpl_id": template, "type": "phantom", "bom_line_ids": parts}
    odoo.admin("mrp.bom", "create", bill)
    shelf = odoo.admin.ref("stock.stock_location_stock")
    odoo.admin("stock.quant", "create", {"product_id": leg, "location_id": shelf, "quantity": 12})

    [found] = agent.call("odoo_search_product", query="Stool")["products"]
    assert found["stock"] == [{"warehouse": "WH", "on_hand": 4, "free": 4, "forecast": 4}]
    draft = agent.call(
        "odoo_create_sale_order_draft",
        customer_id=odoo.admin.ref("base.res_partner_2"),
        lines=[{"product_id": kit, "quantity": 5}],
        idempotency_key="kit",
    )
    assert [warning["code"] for warning in draft["warnings"]] == ["short_stock"]
    assert not agent.call("odoo_stock_outlook", query="Stool", short_only=True)["products"]

    odoo.admin("sale.order", "action_confirm", [draft["order"]["id"]])
    [short] = agent.call("odoo_stock_outlook", query="Stool", short_only=True)["products"]
    assert short["forecast"] == odoo.admin.read("product.product", kit, "virtual_available") == -1


def check_a_dropship(odoo, agent):
    offer = {"partner_id": odoo.admin.ref("base.res_partner_1"), "price": 3}
    route = odoo.admin.ref("stock_dropshipping.route_drop_shipping")
    values = {"is_storable": True, "route_ids": [route], "seller_ids": [(0, 0, offer)]}
    odoo.admin("product.product", "create", {"name": "Porch Swing", **values})
    draft = agent.call(
        "odoo_create_sale_order_draft",
        customer_id=odoo.admin.ref("base.res_partner_2"),
        lines=[{"product": "Porch Swing", "quantity": 5}],
        idempotency_key="dropship",
    )
    assert draft["warnings"] == []

    odoo.admin("sale.order", "action_confirm", [draft["order"]["id"]])
    [purchase] = agent.call("odoo_search_purchase_order", product="Porch Swing")["orders"]
    odoo.admin("purchase.order", "write", [purchase["id"]], {"date_order": "2020-01-06 12:00:00"})
    odoo.admin("purchase.order", "button_confirm", [purchase["id"]])
    transfers = odoo.admin.read("purchase.order", purchase["id"], "picking_ids")
    odoo.admin("stock.picking", "write", transfers, {"scheduled_date": "2020-01-08 12:00:00"})
    late = agent.call(
        "odoo_search_transfer", product="Porch Swing", direction="outgoing", late=True
    )
    assert [row["id"] for row in late["transfers"]] == transfers
    on_order = agent.call("odoo_search_purchase_order", product="Porch Swing", state="on_order")
    assert [line["quantity"] for line in on_order["orders"][0]["awaited"]] == [5]
    assert not agent.call("odoo_stock_outlook", query="Porch Swing", short_only=True)["products"]
