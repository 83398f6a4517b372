"""A small shop with pricelists, taxes and customers, for tests inside Odoo and across processes."""

from types import SimpleNamespace

from odoo import Command
from odoo.addons.agent_gateway.kernel.compat import ODOO_19
from odoo.tests import Form

FEATURES = ("product.group_product_pricelist", "sale.group_discount_per_so_line")
TOOLS = [
    "odoo_search_partner",
    "odoo_search_product",
    "odoo_search_sale_order",
    "odoo_get_sale_order",
    "odoo_sales_summary",
    "odoo_preview_sale_order",
    "odoo_create_sale_order_draft",
    "odoo_add_order_line",
    "odoo_update_sale_order_draft",
]


def open_shop(env):
    """The main company sells in USD. One euro is worth two dollars."""
    env.ref("base.group_user").implied_ids = [Command.link(env.ref(name).id) for name in FEATURES]
    shop = SimpleNamespace(company=env.ref("base.main_company"), euro=env.ref("base.EUR"))
    shop.euro.active = True
    env["res.currency.rate"].search([]).unlink()
    rate = {"name": "2000-01-01", "rate": 0.5, "company_id": shop.company.id}
    shop.euro.rate_ids = [Command.create(rate)]
    _add_taxes(env, shop)
    _add_products(env, shop)
    _add_customers(env, shop)
    return shop


def _add_taxes(env, shop):
    shop.vat, shop.included, shop.exempt = env["account.tax"].create(
        [
            {"name": "Shop 21%", "amount": 21},
            {"name": "Shop 10% included", "amount": 10, "price_include_override": "tax_included"},
            {"name": "Shop export", "amount": 0},
        ]
    )
    shop.export = env["account.fiscal.position"].create({"name": "Shop export"})
    replaced = shop.vat | shop.included
    if ODOO_19:
        shop.exempt.write({"fiscal_position_ids": shop.export, "original_tax_ids": replaced})
    else:
        pairs = [{"tax_src_id": tax.id, "tax_dest_id": shop.exempt.id} for tax in replaced]
        shop.export.tax_ids = list(map(Command.create, pairs))


def _add_products(env, shop):
    def product(name, price, tax=shop.vat, **values):
        values = {"name": name, "list_price": price, "taxes_id": tax.ids, **values}
        return env["product.product"].create(values)

    shop.chair = product(
        "Quokka Chair",
        100,
        default_code="QK-1",
        barcode="4000000000017",
        standard_price=37.77,
        description_sale="Bent beech",
    )
    shop.lamp = product("Quokka Lamp", 55, shop.included)
    shop.fitting = product("Quokka Fitting", 40, type="service")
    colours = [Command.create({"name": name}) for name in ("Teal", "Ochre")]
    colour = env["product.attribute"].create({"name": "Shade", "value_ids": colours})
    choice = {"attribute_id": colour.id, "value_ids": colour.value_ids.ids}
    desk = {"name": "Quokka Desk", "list_price": 300, "taxes_id": shop.vat.ids}
    template = env["product.template"].create(
        {**desk, "attribute_line_ids": [Command.create(choice)]}
    )
    template.attribute_line_ids.product_template_value_ids[1].price_extra = 25
    shop.teal_desk, shop.ochre_desk = template.product_variant_ids.sorted("id")


def _add_customers(env, shop):
    def rule(product, **values):
        target = {"applied_on": "0_product_variant", "product_id": product.id}
        return Command.create({**target, **values})

    rules = [
        rule(shop.chair, min_quantity=10, compute_price="fixed", fixed_price=80),
        rule(shop.fitting, compute_price="percentage", percent_price=25),
    ]
    shop.trade, shop.euros = env["product.pricelist"].create(
        [{"name": "Trade", "item_ids": rules}, {"name": "Euros", "currency_id": shop.euro.id}]
    )
    terms = env["account.payment.term"].create({"name": "Shop terms"})
    shop.wombat, shop.numbat = env["res.partner"].create(
        [
            {
                "name": "Wombat Works",
                "is_company": True,
                "city": "Austin",
                "email": "orders@wombat.example.com",
                "property_product_pricelist": shop.trade.id,
                "property_payment_term_id": terms.id,
            },
            {
                "name": "Numbat Works",
                "is_company": True,
                "city": "Lyon",
                "property_product_pricelist": shop.euros.id,
                "property_account_position_id": shop.export.id,
            },
        ]
    )
    shop.buyer, shop.accounts, shop.dock = env["res.partner"].create(
        [
            {"name": name, "type": kind, "parent_id": shop.wombat.id}
            for name, kind in (
                ("Bea Buyer", "contact"),
                ("Accounts", "invoice"),
                ("Dock", "delivery"),
            )
        ]
    )


def set_warning(record, message, level="warning"):
    name = "sale_warn" if record._name == "res.partner" else "sale_line_warn"
    record.write({f"{name}_msg": message, **({} if ODOO_19 else {name: level})})


def sell(customer, *lines, state="sale", date="2021-03-10 12:00:00", **values):
    """A person's order of ``(product, quantity)`` lines."""
    commands = [Command.create({"product_id": p.id, "product_uom_qty": n}) for p, n in lines]
    order = customer.env["sale.order"].create(
        {"partner_id": customer.id, "order_line": commands, "date_order": date, **values}
    )
    if state == "sale":
        order.action_confirm()
    order.write({"state": state, "date_order": date})
    return order


def in_the_form(user, customer, *lines):
    """The quotation that ``user`` gets by typing ``(product, quantity[, discount])`` lines."""
    form = Form(customer.env["sale.order"].with_user(user))
    form.partner_id = customer
    for product, quantity, *discount in lines:
        with form.order_line.new() as line:
            line.product_id = product
            line.product_uom_qty = quantity
            if discount:
                [line.discount] = discount
    return form.save().with_env(customer.env)
