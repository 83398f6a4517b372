{
    "name": "Agent Gateway: CRM",
    "summary": "Tools with which an agent reports the pipeline and creates leads",
    "version": "2.0.0",
    "category": "Sales/CRM",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway", "crm"],
    "auto_install": True,
}
