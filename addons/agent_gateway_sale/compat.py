"""Every difference between the sales of Odoo 18 and 19, and nothing else."""

from odoo.addons.agent_gateway.api import ODOO_19

LINE_UNIT = "product_uom_id" if ODOO_19 else "product_uom"
# Fields of an order whose default only a salesperson can work out, and the models they lead to.
SALESPERSON_DEFAULTS = {"quotation_document_ids": "quotation.document"} if ODOO_19 else {}
