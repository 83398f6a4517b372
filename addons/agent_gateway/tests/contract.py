"""The promises that every pack keeps. A pack's test case inherits these and declares a fixture."""

import itertools
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from odoo.addons.agent_gateway.kernel.declarations.installed import installed
from odoo.addons.agent_gateway.kernel.declarations.tool import Level
from odoo.addons.agent_gateway.kernel.policy import patterns

_serial = itertools.count(1)
LEDGERS = ("account.move", "account.payment", "stock.move", "stock.picking", "stock.quant")


@dataclass(kw_only=True)
class Fixture:
    pack: str
    """The pack's model. Each of its tools needs an entry in ``calls``."""
    calls: Mapping[str, Callable[[int], dict]]
    """Arguments by tool, without an idempotency key. The number is a size, such as a page's."""
    record: Any
    """A record of the main company that a reading call returns."""
    secret: str
    """A text field of it that the reply holds, with a value that nothing else has."""
    groups: tuple[str, ...]
    """Those of a person who may do all that the tools do."""
    policy: dict = field(default_factory=dict)
    """Further keys of the agent's policy."""
    operator: Any = None
    """For tools that need one."""
    per_item: Mapping[str, int] = field(default_factory=dict)
    """The queries that Odoo itself needs for each further item, by tool. The default is none."""


@dataclass(kw_only=True)
class WritingFixture(Fixture):
    proposal: tuple[str, dict]
    """A call that needs a person."""
    outdate: Callable[[], object]
    """Changes something that this proposal rests on."""
    confirm: Callable[[Any], object]
    """Takes new records of the fixture's model to level 2."""


class Contract:
    """Inherit it before ``GatewayCase``, and set ``cls.fixture`` in ``setUpClass``."""

    fixture: Fixture
    allow_inherited_tests_method = True  # Or Odoo's own runner would pass over these in silence.

    def pack_key(self, **options):
        policy = {"mode": "read-write", "tools": list(self.fixture.calls), **self.fixture.policy}
        if "company" not in options:
            policy["operator"] = self.fixture.operator
        self.contract_key = self.make_key(**{**policy, **options})
        return self.contract_key

    def pack_tools(self, level):
        known = installed(self.env).tools
        return [name for name in self.fixture.calls if known[name].level is level]

    def arguments(self, tool, size=2):
        keyed = "idempotency_key" in installed(self.env).tools[tool].arguments.schema["properties"]
        key = {"idempotency_key": f"contract-{next(_serial)}"} if keyed else {}
        return {**self.fixture.calls[tool](size), **key}

    def tells(self, key):
        """Whether any reading call's result or refusal holds the secret."""
        replies = [
            self.send("call_tool", key=key, tool=tool, arguments=self.arguments(tool))
            for tool in self.pack_tools(Level.READ)
        ]
        self.assertNotIn("internal_error", json.dumps(replies))
        return self.fixture.record[self.fixture.secret] in json.dumps(replies, ensure_ascii=False)

    def rule(self, **keys):
        rules, model = self.fixture.policy.get("models", {}), self.fixture.record._name
        return {"models": {**rules, model: {**rules.get(model, {}), **keys}}}

    def test_contract_the_fixture_calls_every_tool_and_gets_its_secret(self):
        own = {t.name for t in installed(self.env).tools.values() if t.pack == self.fixture.pack}
        self.assertEqual(set(self.fixture.calls), own)
        self.assertTrue(self.tells(self.pack_key()))

    def test_contract_a_masked_or_denied_value_is_in_no_reply(self):
        name = self.fixture.secret
        self.assertFalse(self.tells(self.pack_key(**self.rule(read=[name], mask={name: "hash"}))))
        self.assertFalse(self.tells(self.pack_key(deny={"fields": [name]}, **self.rule(read=[]))))

    def test_contract_a_record_outside_the_domain_is_in_no_reply(self):
        others = [["id", "!=", self.fixture.record.id]]
        self.assertFalse(self.tells(self.pack_key(**self.rule(domain=others))))

    def test_contract_another_companys_record_is_in_no_reply(self):
        other = self.env["res.company"].create({"name": "Contract Elsewhere"})
        self.assertFalse(self.tells(self.pack_key(companies=[other.name], company=other)))

    def test_contract_what_the_operator_cannot_see_is_in_no_reply(self):
        record, operator = self.fixture.record, self.make_user(*self.fixture.groups)
        key = self.pack_key(operator=operator)
        self.assertTrue(self.tells(key))
        hidden = f"[('id', '!=', {record.id})] if user.id == {operator.id} else []"
        model_id = self.env["ir.model"]._get_id(record._name)
        self.env["ir.rule"].create({"model_id": model_id, "domain_force": hidden})
        self.assertFalse(self.tells(key))

    def test_contract_the_agents_user_may_delete_nothing_and_write_no_ledger(self):
        user = self.agent_of(self.pack_key()).user_id
        self.assertTrue(user.share)
        for name in {self.fixture.record._name, *LEDGERS}.intersection(self.env):
            model, closed = self.env[name].with_user(user), patterns.WRITE_MODELS
            barred = (
                ("unlink", "write", "create") if patterns.matches(name, closed) else ("unlink",)
            )
            self.assertEqual([right for right in barred if model.has_access(right)], [], name)

    def test_contract_more_items_cost_no_more_queries(self):
        key = self.pack_key()
        for tool in self.fixture.calls:
            counts = []
            for size in (3, 3, 9):  # The first warms the registry's caches.
                arguments = self.arguments(tool, size)
                self.cr.flush()
                before = self.cr.sql_log_count
                self.call(key, tool, **arguments)
                counts.append(self.cr.sql_log_count - before)
            allowed = counts[1] + 6 * self.fixture.per_item.get(tool, 0)
            self.assertLessEqual(counts[2], allowed, tool)


class Replays:
    """Beside ``Contract``, for a pack whose writes never need a person."""

    def counts(self, ignored=("mail.message", "mail.followers", "mail.activity")):
        record = self.fixture.record
        lines = (f.comodel_name for f in record._fields.values() if f.type == "one2many")
        kept = () if ignored else ("ir.attachment", "agent.proposal")
        names = {record._name, *lines, *LEDGERS, *kept}.intersection(self.env)
        return {n: self.env[n].search_count([]) for n in names if n not in ignored}

    def test_contract_a_repeated_call_writes_once(self):
        key = self.pack_key()
        for tool in self.pack_tools(Level.DRAFT):
            arguments, before = self.arguments(tool), self.counts(())
            first, after = self.call(key, tool, **arguments), self.counts(())
            self.assertNotEqual(after, before, tool)
            self.assertEqual(self.call(key, tool, **arguments), {**first, "replayed": True})
            self.assertEqual(self.counts(()), after, tool)


class WritingContract(Contract, Replays):
    """For a pack that drafts and proposes."""

    fixture: WritingFixture

    def test_contract_a_proposal_whose_ground_has_moved_is_stale(self):
        approver = self.make_user("agent_gateway.group_approver", *self.fixture.groups)
        (tool, arguments), key = self.fixture.proposal, self.pack_key()
        reply = self.call(key, tool, **arguments, idempotency_key="contract-stale")
        self.fixture.outdate()
        before = self.counts()
        proposal = self.approve(reply.get("proposal", reply)["proposal_id"], approver)
        self.assertEqual((proposal.state, self.counts()), ("stale", before))

    def test_contract_a_write_that_would_reach_level_2_is_taken_back(self):
        key, model = self.pack_key(), type(self.fixture.record)
        tool = self.pack_tools(Level.DRAFT)[0]
        arguments, create, confirm = self.arguments(tool), model.create, self.fixture.confirm

        def create_and_confirm(records, values):
            made = create(records, values)
            confirm(made.sudo())
            return made

        before = self.counts()
        self.patch(model, "create", create_and_confirm)
        self.refusal("policy_denied", key, tool, **arguments)
        self.assertEqual(self.counts(), before)
