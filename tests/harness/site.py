"""One database on one running server, and the ways in: as admin, as an agent, or beneath Odoo."""

import base64
import secrets
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import psycopg2
import yaml

from devtools.environments import bridge_executable
from devtools.postgres import ROLE
from devtools.server import Server
from devtools.system import LOOPBACK, run
from harness.clients import Gateway, McpClient
from harness.rpc import Rpc


class User(NamedTuple):
    id: int
    login: str
    password: str


def unique(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


class Site:
    def __init__(self, server: Server, db: str) -> None:
        self.server = server
        self.db = db
        self.url = server.url
        self.log = server.log
        self.version = server.installation.source.version
        self.cluster = server.installation.cluster
        self.admin = self.rpc("admin", "admin")

    def on(self, db: str) -> "Site":
        """Another database of the same server."""
        return Site(self.server, db)

    def rpc(self, login: str, password: str) -> Rpc:
        return Rpc(self.url, self.db, login, password)

    def mcp(self, key: str, **env: str) -> McpClient:
        """`env` adds to the bridge's environment, or replaces ODOO_URL to go through a proxy."""
        return McpClient(bridge_executable(), self.url, self.db, key, env)

    def gateway(self, key: str) -> Gateway:
        return Gateway(self.url, self.db, key)

    def connect(self) -> "psycopg2.extensions.connection":
        """A connection of the caller's own, e.g. to hold a lock."""
        login = {"user": ROLE, "password": self.cluster.password}
        return psycopg2.connect(host=LOOPBACK, port=self.cluster.port, dbname=self.db, **login)

    def sql(self, query: str, params: Any = None) -> list[tuple[Any, ...]]:
        """Run a statement, commit, and return its rows."""
        with closing(self.connect()) as connection, connection, connection.cursor() as cursor:
            cursor.execute(query, params)
            return cursor.fetchall() if cursor.description else []

    def cli(self, *args: str | Path) -> subprocess.CompletedProcess[str]:
        """Run `odoo agent_gateway ARGS`. The caller checks `returncode`, `stdout` and `stderr`."""
        odoo = self.server.installation
        command = odoo.on(self.db, "agent_gateway", *args)
        return subprocess.run(command, env=odoo.env, capture_output=True, text=True, check=False)

    def shell(self, script: str) -> str:
        """Run Python in Odoo's shell and return what it printed. The script commits for itself."""
        return self.server.installation.shell(self.db, script)

    def worker_pids(self) -> list[int]:
        """The HTTP and cron workers of a server with `workers`, without its websocket process."""
        listing = run(["ps", "-A", "-ww", "-o", "ppid=,pid=,args="])
        processes = (line.split() for line in listing.splitlines())
        parent = str(self.server.process.pid)
        return [
            int(pid) for ppid, pid, *args in processes if ppid == parent and "gevent" not in args
        ]

    def import_policy(self, policy: Mapping[str, Any]) -> None:
        """Import a whole policy file, given as a dict."""
        file = base64.b64encode(yaml.safe_dump(dict(policy), sort_keys=False).encode()).decode()
        wizard = self.admin("agent.policy.import", "create", {"file": file})
        self.admin("agent.policy.import", "action_import", [wizard])

    def issue_key(
        self, agent: str, operator: User | int | None = None, company: int | None = None
    ) -> str:
        [agent_id] = self.admin("agent.agent", "search", [("name", "=", agent)])
        operator_id = operator.id if isinstance(operator, User) else operator
        values = {"agent_id": agent_id, "operator_id": operator_id, "company_id": company}
        wizard = self.admin("agent.key.issue", "create", {k: v for k, v in values.items() if v})
        action = self.admin("agent.key.issue", "action_issue", [wizard])
        return str(action["context"]["default_key"])

    def make_agent(
        self,
        policy: Mapping[str, Any],
        operator: User | int | None = None,
        company: int | None = None,
        name: str | None = None,
    ) -> str:
        """Create an agent and return its key. `policy` is what stands under an agent's name."""
        name = name or unique("agent")
        self.import_policy({"version": 1, "agents": {name: dict(policy)}})
        return self.issue_key(name, operator, company)

    def make_user(self, groups: Iterable[str] = (), **values: Any) -> User:
        """Create an employee who has just these groups, given as external ids."""
        login, password = unique("user"), secrets.token_urlsafe()
        group_ids = [self.admin.ref(group) for group in ("base.group_user", *groups)]
        values = {
            "name": login,
            "login": login,
            "password": password,
            "email": f"{login}@example.com",
            "group_ids" if self.version >= 19 else "groups_id": [(6, 0, group_ids)],
            **values,
        }
        user_id = self.admin("res.users", "create", values, context={"no_reset_password": True})
        return User(user_id, values["login"], values["password"])
