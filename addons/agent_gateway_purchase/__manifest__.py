{
    "name": "Agent Gateway: Purchases",
    "summary": "Tools with which an agent compares vendors and drafts requests for quotation",
    "version": "2.0.0",
    "category": "Inventory/Purchase",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway_product", "purchase"],
    "auto_install": True,
    "data": ["views/agent_agent_views.xml", "views/purchase_order_views.xml"],
}
