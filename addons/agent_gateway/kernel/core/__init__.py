"""The gateway's rules that need no Odoo: plain Python, importable and testable by itself."""
