{
    "name": "Agent Gateway: Products",
    "summary": "A tool with which an agent finds products",
    "version": "2.0.0",
    "category": "Sales/Sales",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway", "product"],
    "auto_install": True,
}
