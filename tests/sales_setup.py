"""Input for Odoo's shell: the shop of the sales jobs, and its quotations in Odoo's own form."""

import json

from odoo import Command
from odoo.addons.agent_gateway.kernel import compat
from odoo.addons.agent_gateway_sale.tests.shop import in_the_form, open_shop, sell, set_warning
from odoo.addons.agent_gateway_sale_stock.tests.shop import stock_up


def add_company(env, shop):
    """North keeps its books in euros, and has a warehouse and a product of its own."""
    shop.north = env["res.company"].create({"name": "North", "currency_id": shop.euro.id})
    env.ref("base.user_admin").company_ids |= shop.north
    own = {"company_id": shop.north.id}
    warehouses = env["stock.warehouse"].with_company(shop.north)
    warehouse = warehouses.search([("company_id", "=", shop.north.id)])
    warehouse = warehouse or warehouses.create({"name": "North", "code": "N", **own})
    warehouse.code = "NORTH"
    sledge = {"name": "Quokka Sledge", "list_price": 70, "is_storable": True, "taxes_id": False}
    shop.sledge = env["product.product"].create({**sledge, **own})
    env["stock.quant"]._update_available_quantity(shop.sledge, warehouse.lot_stock_id, 5)
    shop.northern = sell(shop.wombat.with_company(shop.north), (shop.sledge, 3), **own)


def add_people(env, shop):
    groups = ("sales_team.group_sale_salesman_all_leads", "agent_gateway.group_approver")
    shop.seller = env["res.users"].create(
        {
            "name": "Sam Seller",
            "login": "seller",
            "password": "seller-password",
            "company_id": shop.north.id,
            "company_ids": [Command.set((shop.north | shop.company).ids)],
            compat.USER_GROUPS: [Command.set([env.ref(group).id for group in groups])],
        }
    )
    shop.slow = env["res.partner"].create({"name": "Sloth Stores", "user_id": shop.seller.id})
    set_warning(shop.slow, "Pays late")


def add_orders(env, shop):
    shop.own = sell(shop.wombat, (shop.chair, 10), client_order_ref="PO-77")
    shop.own.picking_ids.action_cancel()
    shop.buyers = sell(shop.buyer, (shop.lamp, 5), date="2021-03-31 22:30:00")
    shop.in_euros = sell(shop.numbat, (shop.fitting, 50), user_id=shop.seller.id)
    shop.quoted = sell(shop.wombat, (shop.teal_desk, 1), state="sent", date="2021-02-01")
    shop.lamp.invoice_policy = "order"
    shop.buyers._create_invoices()
    delivery = shop.buyers.picking_ids
    delivery.move_ids.write({"quantity": 2, "picked": True})
    delivery._action_done()


def typed(shop, company, customer, *lines):
    order = in_the_form(shop.seller, customer.with_company(company), *lines)
    names = ("amount_untaxed", "amount_tax", "amount_total")
    figures = {name: round(order[name], 2) for name in names}
    figures.update(currency=order.currency_id.name, prices=order.order_line.mapped("price_unit"))
    order.unlink()
    return figures


def set_up(env):
    env = env(context={"no_reset_password": True})
    shop = open_shop(env)
    stock_up(env, shop)
    env["res.lang"]._activate_lang("es_ES")
    shop.chair.with_context(lang="es_ES").name = "Silla Quokka"
    for step in (add_company, add_people, add_orders):
        step(env, shop)
    main = shop.company
    forms = {
        "break": typed(shop, main, shop.wombat, (shop.chair, 10), (shop.fitting, 2)),
        "included": typed(shop, main, shop.wombat, (shop.lamp, 3)),
        "export": typed(shop, main, shop.numbat, (shop.lamp, 3), (shop.ochre_desk, 1)),
        "discount": typed(shop, main, shop.wombat, (shop.chair, 2, 95)),
        "north": typed(shop, shop.north, shop.wombat, (shop.sledge, 2)),
    }
    env.cr.commit()
    print(json.dumps({"forms": forms, **{name: record.id for name, record in vars(shop).items()}}))


set_up(env)  # noqa: F821
