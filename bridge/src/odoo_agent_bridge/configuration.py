"""What to give a client so that it starts this bridge, which need not be on the client's PATH."""

import json
import os
import shlex
import sys
from argparse import Namespace

CLIENTS = ("claude-desktop", "claude-code", "cursor", "vs-code")
SETTINGS = ("URL", "DB", "API_KEY", "TIMEOUT", "CA_FILE", "HEADERS")


def print_configuration(options: Namespace) -> None:
    env = {key: value for word in SETTINGS if (value := os.environ.get(key := f"ODOO_{word}"))}
    env = dict.fromkeys(("ODOO_URL", "ODOO_DB", "ODOO_API_KEY"), "...") | env
    command, name = os.path.abspath(sys.argv[0]), options.name
    if options.client == "claude-code":
        print(f"To replace one, first run: claude mcp remove --scope user {name}", file=sys.stderr)
        given = [word for pair in env.items() for word in ("--env", "=".join(pair))]
        print("claude mcp add --scope user", shlex.join([name, *given, "--", command]))
    else:
        top = "servers" if options.client == "vs-code" else "mcpServers"
        print(json.dumps({top: {name: {"command": command, "env": env}}}, indent=2))
