{
    "name": "Agent Gateway: Invoicing",
    "summary": "What invoices mean to the gateway",
    "version": "1.1.0",
    "category": "Accounting/Accounting",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway", "account"],
    "auto_install": True,
}
