{
    "name": "Agent Gateway: Projects",
    "summary": "A preset and actions with which an agent reports tasks and proposes their steps",
    "version": "2.0.0",
    "category": "Services/Project",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway", "project"],
    "auto_install": True,
}
