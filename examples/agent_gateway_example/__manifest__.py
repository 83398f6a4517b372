{
    "name": "Agent Gateway: Example Tool",
    "version": "1.0.0",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway", "crm"],
}
