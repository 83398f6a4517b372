"""What the sales tools cost in queries."""

from odoo.addons.agent_gateway.kernel.compat import ODOO_19
from odoo.addons.agent_gateway_sale.tests.common import (
    ADD,
    CREATE,
    GET,
    PREVIEW,
    PRODUCTS,
    SEARCH,
    SUMMARY,
    SalesCase,
    lines,
)
from odoo.addons.agent_gateway_sale.tests.shop import sell

# The most queries of one call on Odoo 18 and 19, the pipeline's own included. For a preview and a
# draft, that is with three lines.
BUDGETS = {
    PRODUCTS: (17, 15),
    SEARCH: (7, 7),
    GET: (15, 15),
    SUMMARY: (15, 15),
    PREVIEW: (70, 66),
    CREATE: (103, 99),
    ADD: (89, 85),
}


class TestCosts(SalesCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        stocked = {"is_storable": True, "taxes_id": cls.shop.vat.ids}
        cls.goods = cls.chair.create([{"name": f"Bilby {n:02}", **stocked} for n in range(20)])
        cls.customers = cls.wombat.create([{"name": f"Bilby fan {n}"} for n in range(20)])
        for day, (customer, product) in enumerate(zip(cls.customers, cls.goods, strict=True), 1):
            sell(customer, (product, 1), state="draft", date=f"2021-03-{day:02}")

    def wanted(self, count):
        return [(product, 1) for product in self.goods[:count]]

    def count_write(self, tool, make_request):
        """Of a call with a new idempotency key, once the registry's caches are warm."""
        warm_up, request = make_request(), make_request()
        self.call(self.key, tool, **warm_up)
        before = self.cr.sql_log_count
        self.call(self.key, tool, **request)
        return self.cr.sql_log_count - before

    def assert_constant(self, tool, count):
        few, many = count(3), count(20)
        self.assertLessEqual(few, BUDGETS[tool][ODOO_19])
        self.assertLessEqual(many, few)

    def assert_grows_only_as_odoo_does(self, tool, count):
        """Odoo itself looks up the pricelist and the analytic rules once for each line."""
        few, many = count(3), count(20)
        self.assertLessEqual(few, BUDGETS[tool][ODOO_19])
        self.assertLessEqual(many - few, self.count_plain_create(20) - self.count_plain_create(3))

    def count_plain_create(self, count):
        for _ in ("to warm the registry's caches", "to count"):
            self.env.invalidate_all()
            before = self.cr.sql_log_count
            sell(self.customers[0], *self.wanted(count), state="draft").env.flush_all()
        return self.cr.sql_log_count - before

    def assert_constant_read(self, tool, arguments):
        self.assert_constant(tool, lambda n: self.count_queries(self.key, tool, **arguments(n)))

    def test_searching_products_costs_the_same_for_any_page_size(self):
        self.assert_constant_read(PRODUCTS, lambda n: {"query": "Bilby", "limit": n})

    def test_searching_orders_costs_the_same_for_any_page_size(self):
        self.assert_constant_read(SEARCH, lambda n: {"date_to": "2021-12-31", "limit": n})

    def test_reading_an_order_costs_the_same_for_any_number_of_lines(self):
        self.assert_constant_read(GET, lambda n: {"order_id": self.draft(*self.wanted(n)).id})

    def test_a_summary_costs_the_same_for_any_number_of_groups(self):
        common = {"group_by": ["customer", "product"], "state": "any"}
        self.assert_constant_read(SUMMARY, lambda n: {**common, "date_to": f"2021-03-{n:02}"})

    def test_a_preview_adds_no_query_of_its_own_for_a_line(self):
        customer = {"customer_id": self.customers[0].id}
        self.assert_grows_only_as_odoo_does(
            PREVIEW,
            lambda n: self.count_queries(
                self.key, PREVIEW, **customer, lines=lines(*self.wanted(n))
            ),
        )

    def test_a_draft_adds_no_query_of_its_own_for_a_line(self):
        self.assert_grows_only_as_odoo_does(
            CREATE,
            lambda n: self.count_write(
                CREATE, lambda: self.request(*self.wanted(n), customer=self.customers[0])
            ),
        )

    def test_adding_a_line_costs_the_same_on_an_order_of_any_length(self):
        self.assert_constant(
            ADD, lambda n: self.count_write(ADD, lambda: self.addition(self.draft(*self.wanted(n))))
        )
