{
    "name": "Agent Gateway: Purchases",
    "summary": "What purchase orders mean to the gateway",
    "version": "1.1.0",
    "category": "Inventory/Purchase",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway_product", "purchase"],
    "auto_install": True,
}
