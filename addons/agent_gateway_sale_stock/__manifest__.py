{
    "name": "Agent Gateway: Sales and Stock",
    "summary": "Stock figures for each warehouse in an agent's products and quotations",
    "version": "1.0.0",
    "category": "Sales/Sales",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway_sale", "sale_stock"],
    "auto_install": True,
    "data": ["security/ir.model.access.csv", "views/agent_agent_views.xml"],
    "post_init_hook": "grant_stock_rights",
}
