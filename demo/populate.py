"""Give a demo database its agents, keys and approver, and print the details as JSON.

Input for `odoo shell`, started in the folder above this one, with DEMO_URL set to Odoo's address.
It can be run again: keys from earlier runs stay valid.
"""

import json
import os
from pathlib import Path
from typing import Any

from odoo import release
from odoo.addons.agent_gateway.kernel.policy import files
from odoo.api import Environment
from odoo.fields import Command

env: Environment  # Given by the shell.

POLICY = Path("demo/policy.yaml")
ROLES = {
    "back-office": ("receivables", "warehouse", "buyer", "crm", "projects"),
    "order-desk": ("sales",),
}
CUSTOMER = "Demo Wholesale"
ADMIN = {"login": "admin", "password": "admin"}
APPROVER = {"login": "approver", "password": "approver"}
APPROVER_GROUPS = (
    "base.group_user",
    "agent_gateway.group_approver",
    "agent_gateway.group_auditor",
    # An approver needs the right to make the change that they approve.
    "base.group_partner_manager",
    "sales_team.group_sale_salesman_all_leads",
)


def ensure_approver(env: Environment) -> None:
    users = env["res.users"].with_context(no_reset_password=True, active_test=False)
    if users.search_count([("login", "=", APPROVER["login"])]):
        return
    groups_field = "group_ids" if release.version_info[0] >= 19 else "groups_id"
    groups = [env.ref(group).id for group in APPROVER_GROUPS]
    profile = {"name": "Demo Approver", "email": "approver@example.com"}
    users.create({**APPROVER, **profile, groups_field: [Command.set(groups)]})


def receive_an_order(env: Environment) -> None:
    """An emailed order, in codes that the customer's earlier order has taught."""
    customer = env["res.partner"].search([("name", "=", CUSTOMER)])
    if not customer:
        customer = customer.create({"name": CUSTOMER, "email": "orders@wholesale.example"})
        names = ("Large Cabinet", "Pedal Bin", "Office Lamp")
        lines = [
            Command.create({"product_id": product.id, "agent_customer_code": f"DW-{number}"})
            for number, product in enumerate(env["product.product"].search([("name", "in", names)]))
        ]
        env["sale.order"].create({"partner_id": customer.id, "order_line": lines}).action_confirm()
    earlier = customer.sale_order_ids.sorted("id")[0].order_line
    rows = [
        f"{line.agent_customer_code},2,{line.price_unit - (n == 1)}"
        for n, line in enumerate(earlier)
    ]
    reference = f"PO-{4710 + len(customer.sale_order_ids)}"
    customer.message_post(
        subject=f"Our order {reference}",
        body="Please find our order attached.",
        author_id=customer.id,
        message_type="email",
        attachments=[(f"{reference}.csv", "\n".join(["Code,Quantity,Price", *rows]).encode())],
    )


def issue_keys(env: Environment) -> dict[str, str]:
    presets = env["agent.preset"]
    roles = files.as_yaml({name: presets._sum_of(own).document for name, own in ROLES.items()})
    policies = (POLICY.read_bytes(), roles.encode())
    names = [name for text in policies for name in files.load(env["agent.agent"], text).changes]
    agents = env["agent.agent"].with_context(active_test=False).search([("name", "in", names)])
    agents.write({"active": True, "paused": False})  # Whoever tried the demo may have changed that.
    agents.sign_in_group_ids = env.ref("base.group_user")
    # An email goes out in a person's name, so the order desk acts for one.
    operators = {"order-desk": env["res.users"].search([("login", "=", APPROVER["login"])])}
    return {agent.name: agent._issue_key(None, operators.get(agent.name)) for agent in agents}


def populate(env: Environment, url: str) -> dict[str, Any]:
    env["ir.config_parameter"].set_param("web.base.url", url)
    env["ir.config_parameter"].set_param("web.base.url.freeze", "True")
    ensure_approver(env)
    receive_an_order(env)
    return {
        "url": url,
        "db": env.cr.dbname,
        "odoo_version": release.major_version,
        "admin": ADMIN,
        "approver": APPROVER,
        "keys": issue_keys(env),
    }


# As the administrator, so that the audit names who changed the policy.
details = populate(env(user=env.ref("base.user_admin").id), os.environ["DEMO_URL"])
env.cr.commit()
env.registry.signal_changes()
print(json.dumps(details, indent=2))
