"""`./dev screenshots`: the pictures of the manual, from a real Odoo."""

from devtools.places import ROOT
from harness import Browser, Lab
from sign_in_setup import Team

FOLDER = ROOT / "docs/images"
FIELDS = ["phone", "function", "street"]
POLICY = {
    "mode": "read-write",
    "approval": {"by": "operator_first"},
    "tools": ["erp_propose_write", "erp_propose_changes", "odoo_read_messages"],
    "models": {"res.partner": {"read": ["name", *FIELDS], "write": FIELDS, "chatter": ["read"]}},
}
FROM_A_MAIL = "The customer sent a new number today."
MAIL = {
    "model": "res.partner",
    "message_type": "email",
    "author_id": False,
    "email_from": "accounts@example.com",
    "subject": "Our new number",
    "body": "From today, please call (603) 555-0145.",
}
CHANGES = (
    ("base.res_partner_12", {"street": "18 Harbour Road"}, "They moved offices in March."),
    ("base.res_partner_address_15", {"function": "Head of Purchasing"}, "Promoted in May."),
    ("base.res_partner_2", {"phone": "+1 603-555-0145"}, FROM_A_MAIL),
)


def shoot(page, name, ready):
    page.locator(ready).first.wait_for()
    page.screenshot(path=FOLDER / f"{name}.png", animations="disabled")
    print(f"docs/images/{name}.png")


def phone_list(odoo):
    """New numbers for ten contacts. One is foreign, and one is given twice."""
    wanted = [("parent_id", "!=", False), ("user_ids", "=", False), ("country_id.code", "=", "US")]
    contacts = odoo.admin("res.partner", "search", wanted, limit=10)
    numbers = [f"+1 603-555-01{n + 10}" for n in range(len(contacts))]
    numbers[3], numbers[8] = "+44 20 7946 0958", numbers[5]
    return [
        {"op": "write", "model": "res.partner", "id": contact, "values": {"phone": number}}
        for contact, number in zip(contacts, numbers, strict=True)
    ]


def main():
    FOLDER.mkdir(exist_ok=True)
    with Lab() as lab, Browser() as browser:
        odoo = lab.serve()
        groups = ["sales_team.group_sale_manager", "base.group_partner_manager"]
        clerk = odoo.make_user(groups, name="Office Clerk")
        agent = odoo.gateway(odoo.make_agent(POLICY, clerk, name="contact-steward"))
        listed = agent.call("erp_propose_changes", changes=phone_list(odoo))["url"]
        for partner, values, reason in CHANGES:
            request = {"model": "res.partner", "ids": [odoo.admin.ref(partner)], "values": values}
            if reason == FROM_A_MAIL:
                odoo.admin("mail.message", "create", {**MAIL, "res_id": request["ids"][0]})
                agent.call("odoo_read_messages", model="res.partner", id=request["ids"][0])
            link = agent.call("erp_propose_write", **request, reason=reason)["url"]
        page = browser.sign_in(odoo, clerk.login, clerk.password, viewport=(1280, 400))
        page.goto(f"{odoo.url}/odoo/agent-inbox")
        shoot(page, "inbox", ".o_data_row")
        page.set_viewport_size({"width": 1100, "height": 640})
        for row in (1, 2):
            page.locator(".o_data_row .o_list_record_selector input").nth(row).check()
        page.click("button[name=action_approve_many]")
        shoot(page, "approve-many", ".modal .o_agent_review")
        page.goto(link)
        shoot(page, "proposal", ".o_agent_review")
        phone = browser.sign_in(odoo, clerk.login, clerk.password, viewport=(375, 667))
        for screen, name in ((page, "list"), (phone, "phone")):
            screen.goto(listed)
            screen.locator(".o_agent_tick").first.uncheck()
            shoot(screen, name, ".o_agent_table")
        team = Team(odoo, "sales-desk", odoo.admin("res.groups", "create", {"name": "sales-desk"}))
        team.allow()
        flow = team.flow(person := team.member(name="Salesperson"))
        page = browser.sign_in(odoo, person.login, person.password, viewport=(700, 880))
        page.goto(flow.url())
        shoot(page, "consent", "button[value=allow]")


main()
