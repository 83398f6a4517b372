"""What is read of a product, and its name with its variant."""

from odoo.addons.agent_gateway import api

PRODUCT, VARIANT = "product.product", "product.template.attribute.value"
VARIANT_FIELD = "product_template_variant_value_ids"
KEYS = {
    "name": "name",
    "default_code": "default_code",
    "barcode": "barcode",
    "type": "type",
    "uom_id": "unit",
    "lst_price": "list_price",
    VARIANT_FIELD: "variant",
}
SEARCHED = ("name", "default_code", "barcode", f"{VARIANT_FIELD}.name")
NAMING = {
    PRODUCT: api.Reads(("name", "default_code", "barcode", "uom_id", VARIANT_FIELD)),
    VARIANT: api.Reads(("name",)),
}
"""For a tool that only names and chooses products."""
READS = api.all_reads(NAMING, {PRODUCT: api.Reads((*KEYS, "currency_id"))})


def variant_name(name: str | None, values: object) -> str | None:
    """As in "Desk (Steel, White)". Masked values come as text, and are left out."""
    known = [value["name"] for value in values if value["name"]] if isinstance(values, list) else []
    return f"{name} ({', '.join(known)})" if name and known else name
