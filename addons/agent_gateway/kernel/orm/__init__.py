"""Odoo's fields and values, whoever is asking."""
