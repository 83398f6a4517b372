"""``odoo-bin agent_gateway``. Odoo 19 loads this file by itself, so it has no relative import."""

import importlib
import sys
from typing import Any

from odoo.cli import Command


class AgentGateway(Command):
    """Manage agents' policies, keys, proposals and audit"""

    name: Any = "agent_gateway"

    def run(self, args: list[str]) -> None:
        if sentence := importlib.import_module("odoo.addons.agent_gateway").lacking():
            sys.exit(sentence)
        runner = importlib.import_module("odoo.addons.agent_gateway.cli.runner")
        sys.exit(runner.main(args))
