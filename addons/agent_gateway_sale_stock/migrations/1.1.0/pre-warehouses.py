"""An agent's warehouses now belong to ``agent_gateway_stock``, and so must their foreign keys."""

from typing import Any


def migrate(cr: Any, version: str) -> None:
    """Otherwise removing Sales would drop the key that keeps the last warehouse from deletion."""
    # Raw query: Odoo moves the field and its table by itself, and has no method for the keys.
    cr.execute(
        """
        UPDATE ir_model_constraint own SET module = new.id
          FROM ir_module_module old, ir_module_module new
         WHERE old.name = 'agent_gateway_sale_stock' AND new.name = 'agent_gateway_stock'
           AND own.module = old.id AND NOT EXISTS (
               SELECT FROM ir_model_constraint WHERE module = new.id AND name = own.name)
        """
    )
