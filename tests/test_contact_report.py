"""Seven agents read one customer's data in seven ways, and her auditor finds them all."""

from playwright.sync_api import expect

from harness.site import unique


def test_a_customers_audit_and_report_have_every_agent(odoo, browser):
    def make(model, /, **values):
        return odoo.admin(model, "create", values)

    her = make("res.partner", name=unique("Mira"), street="1 Quay", email="mira@example.com")
    order, lead = make("sale.order", partner_id=her), make("crm.lead", name="Deal", partner_id=her)
    invoice = make("account.move", move_type="out_invoice", partner_id=her)
    other = make("crm.lead", name="Of nobody")
    make("mail.message", model="crm.lead", res_id=other, author_id=her, body="Call me")

    def search(model, record, field):
        arguments = {"model": model, "domain": [["id", "=", record]], "fields": [field]}
        return {"models": {model: {"read": [field]}}}, "erp_search_read", arguments

    chatter = {"models": {"crm.lead": {"read": ["name"], "chatter": ["read"]}}}
    ways = [
        search("res.partner", her, "street"),
        search("sale.order", order, "amount_total"),
        search("account.move", invoice, "amount_total"),
        search("crm.lead", lead, "name"),
        ({"tools": ["odoo_get_sale_order"]}, "odoo_get_sale_order", {"order_id": order}),
        ({"tools": ["odoo_get_partner"]}, "odoo_get_partner", {"partner_id": her}),
        (chatter, "odoo_read_messages", {"model": "crm.lead", "id": other}),
        search("crm.lead", other, "name"),
    ]
    names = [unique("reader") for _ in ways]
    for name, (policy, tool, arguments) in zip(names, ways, strict=True):
        key = odoo.make_agent({**policy, "tools": [tool]}, name=name)
        odoo.gateway(key).call(tool, **arguments)

    auditor = odoo.make_user(["agent_gateway.group_auditor"])
    about = [("about", "=", f"res.partner:{her}")]
    found = odoo.rpc(*auditor[1:])("agent.audit", "search_read", about, ["agent"])
    assert {entry["agent"] for entry in found} == set(names[:7])

    page = browser.sign_in(odoo, auditor.login, auditor.password)
    for action in ("Agent Audit", "Agent Data Report"):
        page.goto(f"{odoo.url}/odoo/res.partner/{her}")
        page.locator(".o_cp_action_menus button").first.click()
        page.get_by_role("menuitem", name=action).click()
        if action == "Agent Audit":
            expect(page.locator(".o_data_row")).to_have_count(7)
    report = page.frame_locator(".o_action iframe")
    expect(report.locator("tbody tr", has_text="reader-")).to_have_count(7)
    expect(report.locator("body")).to_contain_text("Read in clear: Street")
