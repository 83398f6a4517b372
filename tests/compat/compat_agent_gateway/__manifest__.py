# What a customer's own developer adds to a database. `./dev compat` installs it and runs its tests.
{
    "name": "Agent Gateway: A Customer's Database",
    "version": "1.0.0",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["test_agent_gateway", "base_automation", "helpdesk_mgmt"],
    "data": ["settings.xml", "automations.xml"],
}
