{
    "name": "Agent Gateway: Inventory",
    "summary": "Stock figures for each warehouse in the products that an agent finds",
    "version": "1.1.0",
    "category": "Inventory/Inventory",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway_product", "stock"],
    "auto_install": True,
    "data": ["views/agent_agent_views.xml"],
}
