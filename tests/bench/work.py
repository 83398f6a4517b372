"""The work that is timed: the same questions as an agent's calls and as plain XML-RPC."""

import json
import uuid

import mcp

from devtools.environments import bridge_executable

FIELDS = ["name", "partner_id", "state", "date_order", "amount_total", "user_id"]
ORDER = "date_order desc, id desc"
PAGE = {"model": "sale.order", "fields": FIELDS, "order": ORDER, "limit": 20}
PRODUCTS = ("product.product_product_6", "product.product_product_7", "product.product_product_8")
PLENTY = 10**9
POLICY = {
    "mode": "read-write",
    "quota": dict.fromkeys(("calls_per_minute", "rows_per_day", "writes_per_day"), PLENTY),
    "tools": [
        *("erp_describe", "erp_search_read", "erp_propose_write", "odoo_sales_summary"),
        *("odoo_search_sale_order", "odoo_create_sale_order_draft"),
    ],
    "models": {
        "sale.order": {"read": FIELDS},
        "res.partner": {
            "read": ["name", "email", "function"],
            "write": ["function"],
            "mask": {"email": "email"},
        },
    },
}


class Work:
    """One agent and one ordinary sales user, who see the same orders."""

    def __init__(self, odoo):
        self.odoo = odoo
        self.user = odoo.make_user(["sales_team.group_sale_salesman_all_leads"])
        self.plain = odoo.rpc(self.user.login, self.user.password)
        self.key = odoo.make_agent(POLICY)
        self.customer = odoo.admin.ref("base.res_partner_2")
        self.products = [odoo.admin.ref(xml_id) for xml_id in PRODUCTS]
        self.activity = {
            "res_model_id": odoo.admin.ref("sale.model_sale_order"),
            "activity_type_id": odoo.admin.ref("mail.mail_activity_data_todo"),
            "user_id": self.user.id,
        }
        self.expect_current_page()

    def expect_current_page(self):
        self.expected = [_essence(row) for row in self.plain_page()]
        assert len(self.expected) == 20

    def bridge(self, key=None, link=None):
        env = {"ODOO_URL": self.odoo.url, "ODOO_DB": self.odoo.db, "ODOO_API_KEY": key or self.key}
        env |= link or {}
        return mcp.Client(mcp.StdioServerParameters(command=str(bridge_executable()), env=env))

    def plain_page(self, *domain):
        return self.plain("sale.order", "search_read", domain, fields=FIELDS, order=ORDER, limit=20)

    def check_page(self, rows):
        assert [_essence(row) for row in rows] == self.expected

    def page_check(self, name):
        return lambda answer: self.check_page(content(answer)[name])

    def plain_draft(self):
        lines = [(0, 0, {"product_id": p, "product_uom_qty": 2}) for p in self.products]
        order = self.plain(
            "sale.order", "create", {"partner_id": self.customer, "order_line": lines}
        )
        totals = ["name", "state", "amount_untaxed", "amount_total", "currency_id", "order_line"]
        [read] = self.plain("sale.order", "read", [order], totals)
        fields = ["product_id", "name", "product_uom_qty", "price_unit", "price_subtotal"]
        return {**read, "lines": self.plain("sale.order.line", "read", read["order_line"], fields)}

    def plain_draft_to_review(self):
        order = self.plain_draft()
        self.plain("mail.activity", "create", {**self.activity, "res_id": order["id"]})
        return order

    def draft(self, client):
        arguments = {
            "customer_id": self.customer,
            "lines": [{"product_id": product, "quantity": 2} for product in self.products],
            "idempotency_key": uuid.uuid4().hex,
        }
        return client.call_tool("odoo_create_sale_order_draft", arguments)

    def draft_checks(self):
        """Checks for a plain draft and for an agent's, which must come to the same total."""
        total = self.plain_draft()["amount_total"]

        def check(order):
            assert (order["state"], len(order["lines"]), order["amount_total"]) == (
                "draft",
                3,
                total,
            )

        return check, lambda answer: check(content(answer)["order"])


def content(answer):
    assert not answer.is_error, answer.content[0].text
    return json.loads(answer.content[0].text)


def _essence(row):
    return row["id"], row["name"], row["state"], round(row["amount_total"], 2)
