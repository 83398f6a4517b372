{
    "name": "Agent Gateway: Projects",
    "summary": "What tasks mean to the gateway",
    "version": "1.1.0",
    "category": "Services/Project",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway", "project"],
    "auto_install": True,
}
