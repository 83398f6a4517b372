"""What to paste into an MCP client so that it starts the bridge with a key."""

import json
import re
import shlex

COMMAND = "odoo-agent-bridge"
# Clients put the server's name before each tool's, and cap the two together at about 60.
MAX_SERVER_NAME = 24


def server_name(agent: str) -> str:
    """A name that every client accepts, and that differs for most agents."""
    words = re.findall(r"[a-z0-9]+", agent.lower())
    return "-".join(["odoo", *words])[:MAX_SERVER_NAME].rstrip("-")


def configurations(*, agent: str, url: str, database: str, key: str) -> dict[str, str]:
    """The text for each client, and for a check from a terminal."""
    name = server_name(agent)
    env = {"ODOO_URL": url, "ODOO_DB": database, "ODOO_API_KEY": key}
    server = {"command": COMMAND, "env": env}
    settings = [f"{variable}={shlex.quote(value)}" for variable, value in env.items()]
    options = [f"--env {setting}" for setting in settings]
    return {
        "claude_desktop": _json({"mcpServers": {name: server}}),
        "claude_code": " ".join(["claude mcp add --scope user", name, *options, "--", COMMAND]),
        "cursor": _json({"mcpServers": {name: server}}),
        "vs_code": _json({"servers": {name: {"type": "stdio", **server}}}),
        "terminal": " ".join([*settings, COMMAND, "doctor"]),
    }


def commands(*, agent: str, url: str, database: str, key: str) -> dict[str, str]:
    """For each client, what has the bridge print the same with its own full path."""
    check = configurations(agent=agent, url=url, database=database, key=key)["terminal"]
    start, name = check.removesuffix("doctor"), server_name(agent)
    clients = ("claude_desktop", "cursor", "vs_code")
    return {own: f"{start}config {own.replace('_', '-')} --name {name}" for own in clients}


def _json(content: object) -> str:
    return json.dumps(content, indent=2)
