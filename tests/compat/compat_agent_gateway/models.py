"""Required custom fields: with a default, filled by the form, and left to whoever types."""

from odoo import api, fields, models
from odoo.exceptions import ValidationError


class Partner(models.Model):
    _inherit = "res.partner"

    x_segment = fields.Selection(
        [("retail", "Retail"), ("trade", "Trade")], "Segment", required=True, default="retail"
    )


class SaleOrder(models.Model):
    _inherit = "sale.order"

    x_channel = fields.Selection(
        [("shop", "Shop"), ("field", "Field sales")], "Channel", required=True, default="shop"
    )

    @api.onchange("partner_id")
    def _onchange_channel(self):
        self.x_channel = "field" if self.partner_id.x_segment == "trade" else "shop"

    @api.onchange("order_line")
    def _onchange_bulk(self):
        if sum(self.order_line.mapped("product_uom_qty")) > 100:
            self.x_channel = "field"


class PurchaseOrder(models.Model):
    _inherit = "purchase.order"

    x_cost_centre = fields.Char("Cost Centre")

    @api.onchange("partner_id")
    def _onchange_cost_centre(self):
        if self.partner_id:
            self.x_cost_centre = f"CC-{self.partner_id.x_segment}"

    @api.constrains("partner_id", "x_cost_centre")
    def _check_cost_centre(self):
        if not all(self.mapped("x_cost_centre")):
            raise ValidationError("A purchase needs a cost centre.")


class Ticket(models.Model):
    _inherit = "helpdesk.ticket"

    x_site = fields.Char("Site", required=True)

    def _init_column(self, column_name):
        """The tickets that exist get a site, which new ones have no default for."""
        super()._init_column(column_name)
        if column_name == "x_site":
            self.env.cr.execute("UPDATE helpdesk_ticket SET x_site = 'Head office'")
