from odoo import fields, models


class Meter(models.Model):
    """No name, no chatter and no record rule, but secrets and a field for administrators."""

    _name = "test.meter"
    _description = "Meter"

    reading = fields.Float(digits=(16, 1))
    read_at = fields.Datetime()
    read_on = fields.Date()
    company_id = fields.Many2one("res.company")
    tariff = fields.Char(company_dependent=True)
    remark = fields.Char(groups="base.group_partner_manager")
    source = fields.Reference([("res.partner", "Contact"), ("ir.cron", "Job")])
    password = fields.Char()
    api_key = fields.Char()
    totp_secret = fields.Char()
    login_copy = fields.Char(related="create_uid.login")


class Gadget(models.Model):
    """As Studio would make it."""

    _name = "test.gadget"
    _description = "Gadget"

    x_name = fields.Char()
    x_active = fields.Boolean(default=True)
    x_studio_locked = fields.Boolean()
    x_studio_secretary = fields.Char()
    x_studio_home_state = fields.Char()
    x_studio_clientsecret = fields.Char()
    x_studio_sale_price = fields.Float()
    bank_holiday = fields.Boolean()


class Claim(models.Model):
    """A workflow in which nothing is called a draft."""

    _name = "test.claim"
    _description = "Claim"

    name = fields.Char()
    x_studio_status = fields.Selection([("new", "New"), ("granted", "Granted")], default="new")


class TicketStage(models.Model):
    _name = "test.ticket.stage"
    _description = "Ticket Stage"

    name = fields.Char()


class Ticket(models.Model):
    """A stage and figures, and no profile that says what they mean."""

    _name = "test.ticket"
    _description = "Ticket"

    name = fields.Char()
    stage_id = fields.Many2one("test.ticket.stage")
    discount = fields.Float()
    qty_ordered = fields.Float()
    amount_agreed = fields.Float()


class Extra(models.Model):
    """A line that does not have to have an order."""

    _name = "test.extra"
    _description = "Extra"

    order_id = fields.Many2one("sale.order", ondelete="cascade")
    name = fields.Char()
    x_net_price = fields.Float()


class Order(models.Model):
    _inherit = "sale.order"

    test_extra_ids = fields.One2many("test.extra", "order_id")
