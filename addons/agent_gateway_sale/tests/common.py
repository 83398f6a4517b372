"""A shop, a salesperson who may approve, and short ways to ask for a draft."""

import itertools

from odoo.addons.agent_gateway.tests.common import GatewayCase

from . import shop

CREATE, ADD = "odoo_create_sale_order_draft", "odoo_add_order_line"
PREVIEW, SUMMARY = "odoo_preview_sale_order", "odoo_sales_summary"
SEARCH, GET = "odoo_search_sale_order", "odoo_get_sale_order"
UPDATE = "odoo_update_sale_order_draft"
PRODUCTS = "odoo_search_product"
OWN_ORDERS, ALL_ORDERS = (
    "sales_team.group_sale_salesman",
    "sales_team.group_sale_salesman_all_leads",
)
APPROVER = "agent_gateway.group_approver"
_serial = itertools.count(1)


def lines(*wanted):
    return [
        dict(zip(("product_id", "quantity", "discount"), (product.id, *rest), strict=False))
        for product, *rest in wanted
    ]


class SalesCase(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.shop = shop.open_shop(cls.env)
        cls.chair, cls.wombat = cls.shop.chair, cls.shop.wombat
        cls.seller = cls.make_user(ALL_ORDERS, APPROVER)
        cls.key = cls.sales_key()

    @classmethod
    def sales_key(cls, tools=(), **policy):
        return cls.make_key(mode="read-write", tools=[*shop.TOOLS, *tools], **policy)

    def request(self, *wanted, customer=None, **extra):
        return {
            "customer_id": (customer or self.wombat).id,
            "lines": lines(*wanted or [(self.chair, 1)]),
            "idempotency_key": f"request-{next(_serial)}",
            **extra,
        }

    def addition(self, order, *line):
        [values] = lines(line or (self.chair, 1))
        return {"order_id": order.id, **values, "idempotency_key": f"request-{next(_serial)}"}

    def draft(self, *wanted, key=None, **extra):
        reply = self.call(key or self.key, CREATE, **self.request(*wanted, **extra))
        return self.env["sale.order"].browse(reply["order"]["id"])

    def preview(self, *wanted, key=None, customer=None):
        request = self.request(*wanted, customer=customer)
        del request["idempotency_key"]
        return self.call(key or self.key, PREVIEW, **request)

    def stored(self):
        """What a refused call must leave as it was."""
        return [self.env[model].search_count([]) for model in ("sale.order", "sale.order.line")]

    def refuse(self, code, tool, request, key=None):
        before = self.stored()
        message = self.refusal(code, key or self.key, tool, **request)["message"]
        self.assertEqual(self.stored(), before)
        return message
