"""What every pack declares alike about contacts."""

from .tool import Reads

PARTNER = "res.partner"
PARTNER_MASKS = {"email": "email", "phone": "last4", "vat": "last4"}
PARTNER_NAMES = Reads(("name",), PARTNER_MASKS)
"""For a tool that only names partners."""
