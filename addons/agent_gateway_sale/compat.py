"""Every difference between the sales of Odoo 18 and 19, and nothing else."""

from odoo.addons.agent_gateway.api import ODOO_19

LINE_UNIT = "product_uom_id" if ODOO_19 else "product_uom"
LINE_TAXES = "tax_ids" if ODOO_19 else "tax_id"
