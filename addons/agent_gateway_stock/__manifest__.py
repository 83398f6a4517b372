{
    "name": "Agent Gateway: Inventory",
    "summary": "Tools with which an agent reports stock, shortages and transfers",
    "version": "2.0.0",
    "category": "Inventory/Inventory",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway_product", "stock"],
    "auto_install": True,
    "data": ["views/agent_agent_views.xml"],
}
