"""An agent's few rights are enough where Manufacturing changes how stock is worked out."""

from devtools.installation import complaints

POLICY = {"mode": "read-write", "tools": ["odoo_search_product", "odoo_create_sale_order_draft"]}


def test_with_manufacturing_a_kit_has_stock_and_can_be_drafted(lab):
    database = lab.database()
    odoo = lab.serve(database)
    key = odoo.make_agent(POLICY)
    odoo.server.kill()
    assert complaints(lab.installation.load(database, "-i", "mrp")) == []
    odoo.server.start()
    odoo.admin("agent.agent", "action_restore_rights", odoo.admin("agent.agent", "search", []))

    kit, leg = odoo.admin(
        "product.product", "create", [{"name": n, "is_storable": True} for n in ("Stool", "Peg")]
    )
    [template, _] = odoo.admin.read("product.product", kit, "product_tmpl_id")
    parts = [(0, 0, {"product_id": leg, "product_qty": 3})]
    bill = {"product_tmpl_id": template, "type": "phantom", "bom_line_ids": parts}
    odoo.admin("mrp.bom", "create", bill)
    shelf = odoo.admin.ref("stock.stock_location_stock")
    odoo.admin("stock.quant", "create", {"product_id": leg, "location_id": shelf, "quantity": 12})

    agent = odoo.gateway(key)
    [found] = agent.call("odoo_search_product", query="Stool")["products"]
    assert found["stock"] == [{"warehouse": "WH", "on_hand": 4, "free": 4, "forecast": 4}]
    draft = agent.call(
        "odoo_create_sale_order_draft",
        customer_id=odoo.admin.ref("base.res_partner_2"),
        lines=[{"product_id": kit, "quantity": 5}],
        idempotency_key="kit",
    )
    assert [warning["code"] for warning in draft["warnings"]] == ["short_stock"]
