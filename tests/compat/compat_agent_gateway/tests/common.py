"""A German company's shop, and Odoo's own form as the judge of what an agent writes."""

import contextlib
import json
import re
from datetime import datetime, timedelta

from odoo import Command
from odoo.addons.agent_gateway.tests.common import GatewayCase
from odoo.addons.test_agent_gateway.tests.common import MANAGER
from odoo.tests import Form

SELLER = ("sales_team.group_sale_salesman_all_leads", "base.group_partner_manager")
DRAFT, REVISE = "odoo_create_sale_order_draft", "odoo_update_sale_order_draft"

# These say who made a record and when, or are drawn at random.
UNCOMPARED = re.compile(r"id|(create|write)_(uid|date)|access_token|agent_.*")
# Their digits come from a sequence, which a rollback does not turn back.
NUMBERED = re.compile(r"(sale|purchase)\.order\.name|helpdesk\.ticket\.number|res\.partner\.ref")
LINES = ("order_line", "contract_line_ids")
REVIEW = "Review an agent's draft"  # The gateway adds this activity on purpose.
# The form stores a new contact's default pricelist as its own. The one in force is compared.
PINNED_PRICELIST = "specific_property_product_pricelist"
SAME_MOMENT = timedelta(minutes=5)


def snapshot(record, path="", within=()):
    """Every stored field of a record and of its lines, and its activities and followers."""
    within = (*within, record)
    values = {}
    for name, field in record._fields.items():
        place, value = path + name, field.store and record[name]
        if name in LINES:
            values[place] = len(value)
            for number, line in enumerate(value.sorted()):
                values |= snapshot(line, f"{place}[{number}].", within)
        elif not field.store or field.type == "one2many" or UNCOMPARED.fullmatch(name):
            continue
        elif name == PINNED_PRICELIST:
            values[place] = record.property_product_pricelist.id
        elif field.relational:
            values[place] = sorted("itself" if one in within else str(one) for one in value)
        elif NUMBERED.fullmatch(str(field)) and value:
            values[place] = re.sub(r"\d", "0", value)
        else:
            values[place] = round(value, 6) if isinstance(value, float) else value or False
    if "activity_ids" in record._fields:
        planned = record.activity_ids.filtered(lambda activity: activity.summary != REVIEW)
        values[f"{path}activities"] = sorted((one.summary, one.user_id.id) for one in planned)
    if "message_partner_ids" in record._fields:
        values[f"{path}followers"] = sorted(record.message_partner_ids.mapped("name"))
    return values


def differences(by_hand, by_agent):
    def differ(first, second):
        if isinstance(first, datetime) and isinstance(second, datetime):
            return abs(first - second) > SAME_MOMENT
        return first != second

    # A line that only one of them has shows in the number of lines.
    pairs = {name: (value, by_agent[name]) for name, value in by_hand.items() if name in by_agent}
    return [
        f"{name}: {first!r} by hand, {second!r} by the agent"
        for name, (first, second) in pairs.items()
        if differ(first, second)
    ]


def fill(form, values):
    for name, value in values.items():
        setattr(form, name, value)


class CompatCase(GatewayCase):
    """Each class has an operator with `groups`, and a key of `role` that acts for them."""

    role = "sales"
    groups = SELLER

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.company = cls.env.ref("base.demo_company_de")
        cls.env = cls.env(context={**cls.env.context, "allowed_company_ids": cls.company.ids})
        cls.operator = cls.make_user(*cls.groups)
        cls.operator.tz = "Europe/Berlin"
        further = ("account.group_account_manager", "helpdesk_mgmt.group_helpdesk_manager")
        cls.approver = cls.make_user(*MANAGER, *further)
        cls.open_shop()
        cls.key = cls.role_key(cls.role, **cls.for_operator())

    @classmethod
    def for_operator(cls):
        own = {"companies": [cls.company.name], "timezone": cls.operator.tz}
        return {"company": cls.company, "operator": cls.operator, **own}

    @classmethod
    def open_shop(cls):
        ref, create = cls.env.ref, lambda model, **values: cls.env[model].create(values)
        cls.kg, cls.gram = ref("uom.product_uom_kgm"), ref("uom.product_uom_gram")
        cls.vendor = cls.firm("Messing Werke", "de", x_segment="trade")
        offers = [
            Command.create({"partner_id": cls.vendor.id, "min_qty": least, "price": price})
            for least, price in ((0, 42), (20, 38))
        ]
        goods = {"is_storable": True, "invoice_policy": "order", "weight": 1}
        cls.lantern, cls.wick, cls.kit = (
            create("product.product", name=name, list_price=price, standard_price=cost, **goods)
            for name, price, cost in (("Storm Lantern", 100, 40), ("Wick", 3, 1), ("Kit", 110, 0))
        )
        cls.lantern.seller_ids = offers
        in_kg = {"uom_id": cls.kg.id, "uom_po_id": cls.kg.id}
        cls.rice = create("product.product", name="Basmati Rice", list_price=4.9, **in_kg)
        parts = [Command.create({"product_id": part.id}) for part in (cls.lantern, cls.wick)]
        template = cls.kit.product_tmpl_id.id
        create("mrp.bom", product_tmpl_id=template, type="phantom", bom_line_ids=parts)
        tenth = {"compute_price": "percentage", "percent_price": 10, "min_quantity": 10}
        own = {"company_id": cls.company.id, "currency_id": cls.company.currency_id.id}
        create("product.pricelist", name="Retail", sequence=1, **own)
        trade = create("product.pricelist", name="Trade", item_ids=[Command.create(tenth)], **own)
        terms = {"property_payment_term_id": ref("account.account_payment_term_30days").id}
        cls.customer = cls.firm("Hafen Lampen", "de", zip="20457", city="Hamburg")
        cls.trader = cls.firm("Lampes du Port", "fr", vat="FR23334175221", x_segment="trade")
        cls.trader.write({"property_product_pricelist": trade.id, **terms})

    @classmethod
    def firm(cls, name, country, **values):
        own = {"is_company": True, "country_id": cls.env.ref(f"base.{country}").id}
        email = f"office@{name.lower().replace(' ', '-')}.example"
        return cls.env["res.partner"].create({"name": name, "email": email, **own, **values})

    def form(self, target):
        """The operator's form for a record, or for a new one of a model."""
        records = self.env[target] if isinstance(target, str) else target
        return Form(records.with_user(self.operator).with_context(tz=self.operator.tz))

    def typed(self, model, header, *lines, into="order_line"):
        """The record that the operator gets by typing these values, in this order."""
        form = self.form(model)
        fill(form, header)
        for values in lines:
            with getattr(form, into).new() as line:
                fill(line, values)
        return form.save().with_env(self.env)

    def retyped(self, record, header=(), lines=()):
        """`lines` has the values for each line that changes, by its position."""
        with self.form(record) as form:
            fill(form, dict(header))
            for position, values in dict(lines).items():
                with form.order_line.edit(position) as line:
                    fill(line, values)
        return record

    def quotation(self, customer, *lines):
        typed = ({"product_id": product, "product_uom_qty": count} for product, count in lines)
        return self.typed("sale.order", {"partner_id": customer}, *typed)

    def assert_as_by_hand(self, by_hand, by_agent):
        """Each does the same job from the same start, and returns the record."""
        self.cr.flush()
        with contextlib.closing(self.cr.savepoint()):
            expected = self.stored(by_hand())
        self.env.invalidate_all()
        record = by_agent()
        if found := differences(expected, self.stored(record)):
            self.fail("\n".join(found))
        return record

    def stored(self, record):
        self.cr.flush()
        self.env.invalidate_all()
        return snapshot(record.with_env(self.env))

    def write(self, tool, /, key=None, **arguments):
        self.serial = getattr(self, "serial", 0) + 1
        return self.call(key or self.key, tool, **arguments, idempotency_key=f"job-{self.serial}")

    def at_once(self, tool, model="sale.order", /, **arguments):
        """The document of a call that must need nobody."""
        reply = self.write(tool, **arguments)
        if filed := reply.get("proposal"):
            plan = json.loads(self.env["agent.proposal"].browse(filed["proposal_id"]).plan)
            self.fail(f"It needs a person for: {plan['concerns']}")
        return self.env[model].browse(reply["order"]["id"])

    def draft(self, customer, *lines, **arguments):
        sent = [{"product_id": product.id, "quantity": count} for product, count in lines]
        return self.at_once(DRAFT, customer_id=customer.id, lines=sent, **arguments)

    def approved(self, tool, /, **arguments):
        """The first record that an approved proposal has written."""
        reply = self.write(tool, **arguments)
        filed = reply.get("proposal", reply)
        self.assertEqual(filed.get("status"), "pending", reply)
        proposal = self.approve(filed["proposal_id"], self.approver)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))
        return self.env[proposal.model].browse(int(proposal.written.split(",")[0]))

    def created(self, model, key=None, **values):
        return self.approved("erp_propose_create", key=key, model=model, values=values)

    def changed(self, record, key=None, **values):
        change = {"model": record._name, "ids": record.ids, "values": values}
        return self.approved("erp_propose_write", key=key, **change)
