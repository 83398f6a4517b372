"""In a browser: a reply's link opens its records, for a salesperson who signs in on the way."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

POLICY = {"tools": ["odoo_search_sale_order", "odoo_sales_summary"]}


def test_a_list_opens_its_orders_and_a_total_its_pivot(odoo, browser):
    seller = odoo.make_user(["sales_team.group_sale_salesman"])
    agent = odoo.gateway(odoo.make_agent(POLICY, seller))
    customer = odoo.admin("res.partner", "create", {"name": seller.login})
    product = odoo.admin("product.product", "create", {"name": "Kite", "list_price": 111})
    order = {"partner_id": customer, "user_id": seller.id}
    order["order_line"] = [(0, 0, {"product_id": product})]
    orders = odoo.admin("sale.order", "create", [order] * 4)
    odoo.admin("sale.order", "action_confirm", orders[:3])

    def link(tool, **arguments):
        reply = agent.call(tool, customer_id=customer, state="sale", **arguments)
        return urlsplit(reply["list_url"])._replace(netloc=urlsplit(odoo.url).netloc).geturl()

    page = browser.new_page()
    page.goto(link("odoo_search_sale_order", limit=2))
    browser.submit_login(page, seller.login, seller.password)
    expect(page.locator(".o_list_view .o_data_row")).to_have_count(3, timeout=90_000)
    page.click(".o_list_view thead .o_list_record_selector input")
    expect(page.get_by_role("button", name="Create Invoices")).to_be_visible()

    page.goto(link("odoo_sales_summary", group_by=["product"]))
    expect(page.locator(".o_pivot table")).to_contain_text("333.00", timeout=90_000)
    expect(page.locator(".o_pivot table")).to_contain_text("Kite")
