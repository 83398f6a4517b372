{
    "name": "Agent Gateway: Invoicing",
    "summary": "Tools with which an agent answers who owes what, and whether an invoice was paid",
    "version": "2.0.0",
    "category": "Accounting/Accounting",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway_product", "account"],
    "auto_install": True,
}
