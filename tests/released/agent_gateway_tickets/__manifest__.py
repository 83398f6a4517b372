# A third party's addon, written against docs/extending.md of release 1.1.0. tests/test_upgrade.py
# shows that it goes on working, so never adapt it to a change in the gateway.
{
    "name": "Agent Gateway: Tickets",
    "version": "1.0.0",
    "author": "Odoo Agent Gateway maintainers",
    "license": "LGPL-3",
    "depends": ["agent_gateway"],
    "data": ["groups.xml", "ir.model.access.csv"],
}
