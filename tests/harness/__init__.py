"""Real Odoo servers, the real bridge and a real browser, for tests, benchmarks and the demo."""

from harness.browser import Browser
from harness.clients import Gateway, McpClient, Refused
from harness.lab import Lab
from harness.rpc import Rpc
from harness.site import Site, User

__all__ = ["Browser", "Gateway", "Lab", "McpClient", "Refused", "Rpc", "Site", "User"]
