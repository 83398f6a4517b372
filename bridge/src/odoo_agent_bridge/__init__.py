"""MCP server for the Odoo addon ``agent_gateway``. Every decision is the addon's."""

__version__ = "2.0.0"
