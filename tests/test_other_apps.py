"""An agent's few rights are enough where other apps change what Odoo reads on its behalf."""

import pytest

from devtools.installation import complaints

pytestmark = pytest.mark.slow

TOOLS = ["odoo_search_product", "odoo_get_sale_order", "odoo_create_sale_order_draft"]
POLICY = {"mode": "read-write", "tools": TOOLS}
SHOP = "https://shop.example"


def install_under_an_agent(lab, app):
    database = lab.database()
    odoo = lab.serve(database)
    key = odoo.make_agent(POLICY)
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


def test_with_manufacturing_a_kit_has_stock_and_can_be_drafted(lab):
    odoo, agent = install_under_an_agent(lab, "mrp")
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
