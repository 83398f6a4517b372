"""A test case whose calls go through the real pipeline, on a cursor of their own."""

import contextlib
import itertools
import json
import re
import traceback
from types import SimpleNamespace
from unittest.mock import Mock, patch

import yaml
from jsonschema import Draft202012Validator
from odoo import Command, api, http
from odoo.addons.agent_gateway.kernel import compat
from odoo.addons.agent_gateway.kernel.audit import outbox
from odoo.addons.agent_gateway.kernel.declarations.installed import installed
from odoo.addons.agent_gateway.kernel.door import calls
from odoo.addons.agent_gateway.kernel.policy import files, version_1
from odoo.tests import TransactionCase, new_test_user, tagged
from odoo.tools import SQL

_serial = itertools.count(1)


class Refused(Exception):
    def __init__(self, body, explanation=None):
        super().__init__(f"{body['error']}: {body['message']}\n{explanation or ''}".strip())
        self.body, self.error, self.message = body, body["error"], body["message"]


@tagged("post_install", "-at_install")
class GatewayCase(TransactionCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.company = cls.env.ref("base.main_company")

    def setUp(self):
        super().setUp()
        if compat.ODOO_19:
            self.registry_enter_test_mode()
            self.http_request_allow_all = True  # Or no cursor could be opened in `signed_in`.
        else:
            self.registry.enter_test_mode(self.cr)
            self.addCleanup(self.registry.leave_test_mode)

    @classmethod
    def make_agent(cls, name=None, *, tried=False, exact=False, **policy):
        """An agent from its section of a policy file. The import's trial is slow, so optional.

        Its rules also get all that its tools show, unless it is to be ``exact``.
        """
        name, agents = name or f"test-agent-{next(_serial)}", cls.env["agent.agent"]
        untried = patch.object(type(agents), "_try_policy", return_value=[])
        # A file of version 1 gets those rules. With an empty table they are today's.
        file = {"version": 2 if exact else 1, "agents": {name: policy}}
        with contextlib.nullcontext() if tried else untried, patch.object(version_1, "SHOWN", {}):
            files.load(agents, yaml.safe_dump(file).encode())
        return agents._named(name)

    @classmethod
    def make_key(cls, company=None, operator=None, **policy):
        return cls.make_agent(**policy)._issue_key(company, operator)

    @classmethod
    def role_key(cls, *presets, **options):
        policy = cls.env["agent.preset"]._sum_of(presets).document
        return cls.make_key(**{**policy, "tried": True, **options})

    @classmethod
    def price_the_euro(cls, dollars=2):
        euro = cls.env.ref("base.EUR")
        euro.active = True
        cls.env["res.currency.rate"].search([]).unlink()
        euro.rate_ids = [
            Command.create({"name": "2000-01-01", "rate": 1 / dollars, "company_id": False})
        ]
        return euro

    @classmethod
    def agent_of(cls, key):
        return cls.env["agent.key"].search([("prefix", "=", key[:12])]).agent_id

    @classmethod
    def make_user(cls, *groups, companies=None):
        companies = companies or cls.company
        login = f"test-user-{next(_serial)}"
        return new_test_user(
            cls.env,
            login,
            ",".join(groups),
            context={"no_reset_password": True},
            name=login,
            email=f"{login}@example.com",
            company_id=companies[0].id,
            company_ids=[Command.set(companies.ids)],
        ).with_env(cls.env)

    def end_request(self):
        """Or each rollback in a call would empty the caches that the test's set-up has changed."""
        self.cr.flush()
        self.registry.cache_invalidated.clear()

    def send(self, method, **request):
        """The gateway's raw reply. Its transaction starts cold, as a real request's does."""
        self.end_request()
        with self.registry.cursor() as cr:
            nobody = api.Environment(cr, None, {})
            reply = calls.METHODS[method.lstrip("_")](nobody, json.loads(json.dumps(request)))
        self.env.invalidate_all()
        return json.loads(reply)

    def call(self, key, tool, /, **arguments):
        reply = self.send("call_tool", key=key, tool=tool, arguments=arguments, session="test")
        if "refusal" in reply:
            raise Refused(reply["refusal"], self.explanation(reply["refusal"]))
        Draft202012Validator(installed(self.env).tools[tool].result).validate(reply["result"])
        return reply["result"]

    def refusal(self, code, key, tool, /, **arguments):
        """The body of a refusal with this code. Fails on a result or on any other code."""
        reply = self.send("call_tool", key=key, tool=tool, arguments=arguments, session="test")
        self.assertEqual(reply.get("refusal", {}).get("error"), code, reply)
        return reply["refusal"]

    def explanation(self, refusal):
        return self.env["agent.explanation"].search([("call_id", "=", refusal["call_id"])]).text

    def tools(self, key):
        return {t["name"]: t for t in self.send("list_tools", key=key)["result"]["tools"]}

    def count_queries(self, key, tool, /, **arguments):
        """The queries of one call, once the registry's caches are warm."""
        self.call(key, tool, **arguments)
        self.cr.flush()
        before = self.cr.sql_log_count
        self.call(key, tool, **arguments)
        return self.cr.sql_log_count - before

    def assert_no_added_query(self, record, **values):
        """Save a record as its form does. The addons' code only ever passes the call on."""
        execute, callers = self.cr.execute, set()

        def spy(*args, **kwargs):
            callers.update((frame.filename, frame.line) for frame in traceback.extract_stack())
            return execute(*args, **kwargs)

        self.env.invalidate_all()
        with patch.object(self.cr, "execute", spy):
            record.web_save(values, {"display_name": {}})
            self.cr.flush()
        ours = [line for file, line in callers if re.search(r"/agent_gateway\w*/(?!tests)", file)]
        self.assertTrue(ours)
        self.assertEqual([line for line in ours if "super()" not in line], [])

    def entries(self, agent, **equal):
        """An agent's audit entries, oldest first. Test cursors skip the after-commit delivery."""
        self.cr.flush()
        outbox.deliver(self.env)
        domain = [("agent_ref", "=", agent.id), *((name, "=", v) for name, v in equal.items())]
        return self.env["agent.audit"].search(domain, order="sequence")

    @contextlib.contextmanager
    def signed_in(self, user):
        """The environment of a person's browser session. The browser tests use real ones."""
        self.end_request()
        env = self.env(user=user.id, su=False, context={})
        self.env.invalidate_all()
        with _browser_request(env):
            yield env

    def approve(self, proposal_id, user):
        """Click Approve, and return the proposal."""
        with self.signed_in(user) as env:
            proposal = env["agent.proposal"].browse(proposal_id)
            proposal.approve(proposal.digest)
        return self.env["agent.proposal"].browse(proposal_id)


class _Session(dict):
    def __getattr__(self, name):
        return self.get(name)


@contextlib.contextmanager
def _browser_request(env):
    request = Mock(  # Odoo 18's runner opens test cursors for no other kind of stand-in.
        spec=[],
        env=env,
        db=env.cr.dbname,
        session=_Session(uid=env.uid, debug=""),
        httprequest=SimpleNamespace(environ={"REMOTE_ADDR": "127.0.0.1"}, cookies={}),
        cookies={},
        is_frontend=False,
    )
    http._request_stack.push(request)
    try:
        yield
    finally:
        http._request_stack.pop()


class ProposalCase(GatewayCase):
    """An agent that may change a contact's phone (masked), job title and more, and an approver."""

    RULE = {
        "read": ["name", "phone", "function", "street", "city", "country_id", "category_id"],
        "write": ["phone", "function", "street", "ref", "country_id", "category_id", "comment"],
        "create": ["name", "phone", "city"],
        "mask": {"phone": "last4"},
        "domain": [["city", "!=", "Forbidden City"]],
    }

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.partner = cls.env["res.partner"].create(
            {"name": "Ada Buyer", "phone": "+1 555 010 2001", "function": "Buyer", "ref": "R-1"}
        )
        cls.approver = cls.make_approver()
        cls.key = cls.make_writer()
        cls.agent = cls.agent_of(cls.key)

    @classmethod
    def make_approver(cls, **options):
        return cls.make_user(
            "agent_gateway.group_approver", "base.group_partner_manager", **options
        )

    @classmethod
    def make_writer(cls, **policy):
        tags = {"read": ["name"], "domain": [["name", "not ilike", "secret"]]}
        models = {"res.partner": cls.RULE, "res.partner.category": tags}
        return cls.make_key(**{"mode": "read-write", "models": models, **policy})

    def write_request(self, records=None, **values):
        ids = (records or self.partner).ids
        return {"model": "res.partner", "ids": ids, "values": values or {"function": "Director"}}

    def propose(self, key=None, records=None, **values):
        """The record of a new proposal, by default for a new job title."""
        request = self.write_request(records, **values)
        reply = self.call(key or self.key, "erp_propose_write", **request)
        return self.env["agent.proposal"].browse(reply["proposal_id"])

    def tamper(self, proposal, **columns):
        self.env.flush_all()
        for name, value in columns.items():
            column = SQL.identifier(name)
            self.cr.execute(
                SQL("UPDATE agent_proposal SET %s = %s WHERE id = %s", column, value, proposal.id)
            )
        self.env.invalidate_all()

    def assert_untouched(self):
        self.env.invalidate_all()
        self.assertEqual((self.partner.function, self.partner.phone), ("Buyer", "+1 555 010 2001"))
