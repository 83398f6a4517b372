"""Every difference between the sales of Odoo 18 and 19, and nothing else."""

from odoo.addons.agent_gateway.api import ODOO_19, Records

LINE_UNIT = "product_uom_id" if ODOO_19 else "product_uom"
# Fields of an order whose default only a salesperson can work out, and the models they lead to.
SALESPERSON_DEFAULTS = {"quotation_document_ids": "quotation.document"} if ODOO_19 else {}


def is_blocked(record: Records) -> bool:
    """Whether a customer's or product's sale warning stops the form. In Odoo 19 none does."""
    if ODOO_19:
        return False
    if record._name == "res.partner":
        return "block" in (record | record.parent_id).mapped("sale_warn")
    return bool(record.sale_line_warn == "block")


def warning_switch(message_field: str) -> tuple[str, ...]:
    """The field that turns a sale warning off while its message stays. Odoo 19 has none."""
    return () if ODOO_19 else (message_field.removesuffix("_msg"),)
