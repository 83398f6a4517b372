"""`./dev screenshots`: the pictures of the manual, from a real Odoo."""

from devtools.places import ROOT
from harness import Browser, Lab
from sign_in_setup import Team

FOLDER = ROOT / "docs/images"
FIELDS = ["phone", "function", "street"]
POLICY = {
    "mode": "read-write",
    "models": {"res.partner": {"read": ["name", *FIELDS], "write": FIELDS}},
}
CHANGES = (
    ("base.res_partner_12", {"street": "18 Harbour Road"}, "They moved offices in March."),
    ("base.res_partner_address_15", {"function": "Head of Purchasing"}, "From an email signature."),
    ("base.res_partner_2", {"phone": "+1 603-555-0145"}, "The customer gave a new number today."),
)


def shoot(page, name, ready):
    page.locator(ready).first.wait_for()
    page.screenshot(path=FOLDER / f"{name}.png", animations="disabled")
    print(f"docs/images/{name}.png")


def main():
    FOLDER.mkdir(exist_ok=True)
    with Lab() as lab, Browser() as browser:
        odoo = lab.serve()
        groups = ["agent_gateway.group_approver", "sales_team.group_sale_manager"]
        approver = odoo.make_user([*groups, "base.group_partner_manager"], name="Approver")
        agent = odoo.gateway(odoo.make_agent(POLICY, name="contact-steward"))
        links = [
            agent.call(
                "erp_propose_write",
                model="res.partner",
                ids=[odoo.admin.ref(partner)],
                values=values,
                reason=reason,
            )["url"]
            for partner, values, reason in CHANGES
        ]
        page = browser.sign_in(odoo, approver.login, approver.password, viewport=(1100, 300))
        page.goto(f"{odoo.url}/odoo/agent-inbox")
        shoot(page, "inbox", ".o_data_row")
        page.set_viewport_size({"width": 1100, "height": 640})
        page.locator(".o_list_record_selector input").first.check()
        page.click("button[name=action_approve_many]")
        shoot(page, "approve-many", ".modal .o_agent_review")
        page.goto(links[0])
        shoot(page, "proposal", ".o_agent_review")
        phone = browser.sign_in(odoo, approver.login, approver.password, viewport=(375, 667))
        phone.goto(links[1])
        shoot(phone, "phone", ".o_agent_review")
        team = Team(odoo, "sales-desk", odoo.admin("res.groups", "create", {"name": "sales-desk"}))
        team.allow()
        flow = team.flow(person := team.member(name="Salesperson"))
        page = browser.sign_in(odoo, person.login, person.password, viewport=(700, 880))
        page.goto(flow.url())
        shoot(page, "consent", "button[value=allow]")


main()
