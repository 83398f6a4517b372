{
    "name": "Agent Gateway: Sales",
    "summary": "Tools with which an agent finds orders and drafts quotations",
    "version": "2.0.0",
    "category": "Sales/Sales",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    # The core is named too, or its upgrade from 1.0 would pass this addon by.
    "depends": ["agent_gateway", "agent_gateway_product", "sale"],
    "auto_install": True,
    "data": [
        "security/ir.model.access.csv",
        "security/rules.xml",
        "views/agent_agent_views.xml",
        "views/sale_order_views.xml",
    ],
}
