"""Freight, hours and expenses, whose apps the other tests do without."""

import json

import pytest

from devtools.installation import complaints
from harness import Refused
from harness.web_session import WebSession

pytestmark = pytest.mark.slow

ROLES = """
presets = env["agent.preset"]._sum_of(["sales", "employee"])
print("POLICY", __import__("json").dumps(presets.document))
"""


def test_the_roles_use_the_apps_that_a_database_has(lab):
    """One test, since installing the apps takes most of its time."""
    database = lab.database()
    apps = "stock_delivery,hr_expense,hr_timesheet"
    assert complaints(lab.installation.load(database, "-i", apps)) == []
    odoo = lab.serve(database)
    groups = ["sales_team.group_sale_salesman", "hr_timesheet.group_hr_timesheet_user"]
    person = odoo.make_user(groups)
    employee = odoo.admin("hr.employee", "create", {"name": "Kim", "user_id": person.id})
    policy = json.loads(odoo.shell(ROLES).partition("POLICY")[2])
    odoo.import_policy({"version": 2, "agents": {"clerk": policy}})
    agent = odoo.gateway(odoo.issue_key("clerk", person))
    session = WebSession(odoo, person.login, person.password)

    def create(model, **values):
        request = {"model": model, "values": values, "idempotency_key": str(values)}
        session.approve(agent.call("erp_propose_create", **request)["proposal_id"])
        [made] = odoo.admin(model, "search_read", [("employee_id", "=", employee)])
        return made

    check_freight(odoo, agent)
    check_hours(odoo, agent, create)
    meal = odoo.admin.ref("hr_expense.expense_product_meal")
    expense = create("hr.expense", name="Lunch", product_id=meal, total_amount_currency=23.5)
    assert (expense["state"], expense["total_amount"]) == ("draft", 23.5)


def check_freight(odoo, agent):
    kite = odoo.admin("product.product", "create", {"name": "Kite", "list_price": 10})
    for name, price in (("Barge", 7), ("Airship", 30)):
        fee = odoo.admin("product.product", "create", {"name": name, "type": "service"})
        odoo.admin(
            "delivery.carrier", "create", {"name": name, "product_id": fee, "fixed_price": price}
        )
    customer = odoo.admin("res.partner", "create", {"name": "Customer"})
    request = {
        "customer_id": customer,
        "lines": [{"product_id": kite, "quantity": 2}],
        "carrier": "barge",
    }
    assert agent.call("odoo_preview_sale_order", **request)["order"]["amount_untaxed"] == 27
    order = agent.call("odoo_create_sale_order_draft", **request, idempotency_key="a")["order"]
    assert order["amount_untaxed"] == 27
    change = {"order_id": order["id"], "carrier": "Airship", "idempotency_key": "b"}
    assert agent.call("odoo_update_sale_order_draft", **change)["order"]["amount_untaxed"] == 50
    assert odoo.admin.read("sale.order", order["id"], "carrier_id")[1] == "Airship"


def check_hours(odoo, agent, create):
    project = odoo.admin("project.project", "create", {"name": "House", "allow_billable": False})
    task = odoo.admin("project.task", "create", {"name": "Paint", "project_id": project})
    hours = {"name": "First coat", "unit_amount": 2.5}
    create("account.analytic.line", **hours, project_id=project, task_id=task)
    assert odoo.admin.read("project.task", task, "effective_hours") == 2.5

    # Hours on a billable task would change what a confirmed order has delivered.
    service = {"type": "service", "service_policy": "delivered_timesheet"}
    service |= {"name": "Advice", "service_tracking": "task_in_project"}
    line = (0, 0, {"product_id": odoo.admin("product.product", "create", service)})
    customer = odoo.admin("res.partner", "create", {"name": "Client"})
    order = odoo.admin("sale.order", "create", {"partner_id": customer, "order_line": [line]})
    odoo.admin("sale.order", "action_confirm", [order])
    [billable] = odoo.admin("project.task", "search_read", [("sale_order_id", "=", order)])
    project = billable["project_id"][0]
    odoo.admin("project.project", "write", [project], {"privacy_visibility": "employees"})
    for values in ({**hours, "project_id": project, "task_id": billable["id"]}, hours):
        request = {"model": "account.analytic.line", "values": values, "idempotency_key": "c"}
        with pytest.raises(Refused, match="No policy and no approval"):
            agent.call("erp_propose_create", **request)
    assert odoo.admin.read("project.task", billable["id"], "effective_hours") == 0
