{
    "name": "Agent Gateway: Sale Stock",
    "summary": "An agent's quotations ship from a permitted warehouse, and warn of short stock",
    "version": "2.0.0",
    "category": "Sales/Sales",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    # The core is named too, or its upgrade from 1.0 would pass this addon by.
    "depends": ["agent_gateway", "agent_gateway_sale", "agent_gateway_stock", "sale_stock"],
    "auto_install": True,
}
