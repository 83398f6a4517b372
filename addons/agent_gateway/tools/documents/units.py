"""A price that Odoo rounds in a small unit, as 4.90 a kg becomes 0.00 a gram."""

from ...kernel.core.canonical import Json
from ...kernel.orm.types import Records
from .kit import Kit

WARNING = {
    "code": "price_rounded",
    "message": "Odoo rounds a price in this small unit, so a line is not worth what it should be."
    " Give a quantity that is whole hundredths of the product's own unit, or a person decides.",
}


def _in_usual_unit(kit: Kit, values: Json) -> Json | None:
    """The same goods in the unit that the product is priced in, if that is a larger one."""
    own, product = kit.spec.lines, kit.products.model.browse(values["product_id"])
    usual = kit.pack._usual_unit(product)
    if usual.id == values[own.unit]:
        return None
    quantity = usual.browse(values[own.unit])._compute_quantity(
        values[own.quantity], usual, round=False
    )
    if quantity >= values[own.quantity]:
        return None
    return {"product_id": product.id, own.quantity: quantity, own.unit: usual.id}


def _price(kit: Kit, document: Records, values: Json) -> float:
    return float(kit.unsaved_line(document, kit.line_values(document, values)).price_unit)


def _differs(kit: Kit, document: Records, value: float, usual: Json) -> bool:
    """With hidden amounts the answer is always yes, or it would tell something of the price."""
    if kit.hides_money:
        return True
    worth = _price(kit, document, usual) * usual[kit.spec.lines.quantity]
    return bool(abs(value - worth) > document.currency_id.rounding)


def keeping_value(kit: Kit, document: Records, values: Json) -> Json:
    """A new line, in the product's usual unit if it has its true value only there."""
    own, model = kit.spec.lines, kit.lines.model
    if not (usual := _in_usual_unit(kit, values)):
        return values
    rounded = model._fields[own.quantity].convert_to_cache(usual[own.quantity], model)
    value = _price(kit, document, values) * values[own.quantity]
    if abs(rounded - usual[own.quantity]) > 1e-9 or not _differs(kit, document, value, usual):
        return values
    asked, used = (model.env["uom.uom"].browse(one[own.unit]).name for one in (values, usual))
    kit.call.remarks.notes.append(
        f"{values[own.quantity]:.15g} {asked} is entered as {rounded:.15g} {used}, since Odoo"
        f" would round the price for one {asked}."
    )
    return usual


def lose_value(kit: Kit, document: Records, lines: Records) -> bool:
    """Whether one of these lines is not worth what it would be in the product's usual unit."""
    own = kit.spec.lines
    for line in lines.filtered("product_id"):
        values = {
            "product_id": line.product_id.id,
            own.quantity: line[own.quantity],
            own.unit: line[own.unit].id,
        }
        usual = _in_usual_unit(kit, values)
        if usual and _differs(kit, document, line.price_unit * line[own.quantity], usual):
            return True
    return False
