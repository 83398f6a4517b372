{
    "name": "Agent Gateway Tests",
    "summary": "Tests of the gateway against Odoo's business apps. Not for production.",
    "version": "1.0.0",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": [
        "agent_gateway_product",
        "base_automation",
        "crm",
        "hr_holidays",
        "project",
        "purchase",
        "sale_management",
        "sale_stock",
    ],
    "data": ["ir.model.access.csv"],
}
