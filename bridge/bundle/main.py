"""What a desktop app runs, in the environment that it makes from the bundle's pyproject.toml."""

import sys

from odoo_agent_bridge.cli import main

sys.exit(main())
