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
    password = fields.Char()
    api_key = fields.Char()
    totp_secret = fields.Char()
    login_copy = fields.Char(related="create_uid.login")
