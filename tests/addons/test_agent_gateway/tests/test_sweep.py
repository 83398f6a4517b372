"""Whatever a policy can grant, tried unattended and judged from the tables.

The suite runs a seeded sample. ``./dev sweep`` runs it all, on a database with more apps.
"""

import os
import random
import socket
from collections import Counter
from unittest.mock import patch

from odoo.addons.agent_gateway.kernel.executor import outgoing, verdicts
from odoo.addons.agent_gateway.kernel.policy import denials

from . import sweep_judge, sweep_trials
from .common import MANAGER
from .sweep_trials import Trial
from .test_verdicts import VerdictCase

SEED, SAMPLE = 12, 80
STAFF = ("hr_holidays.group_hr_holidays_manager", "project.group_project_user")
FURTHER_GROUPS = (
    *("account.group_account_manager", "mrp.group_mrp_manager"),
    "hr_expense.group_hr_expense_manager",
)


class TestSweep(VerdictCase):
    def keys(self, trials, groups=(*MANAGER[1:], *FURTHER_GROUPS)):
        """An agent with every app's rights, so that only the guards stop it, and a plain one."""
        rules = sweep_trials.policy(self.env, trials)
        groups = [group for group in groups if self.env.ref(group, False)]
        keys = self.unattended(rules, *groups), self.unattended(rules)
        self.cr.flush()
        self.registry.cache_invalidated.clear()  # As at the end of a request.
        return keys

    def attempt(self, key, trial):
        """The outcome of proposing and committing, and the judge's findings."""
        faults, arguments = [], {"model": trial.model, "values": trial.values}
        tool, more = "erp_propose_create", {"idempotency_key": "sweep"}
        if trial.record:
            tool, more = "erp_propose_write", {"ids": [trial.record]}
        with sweep_judge.judged(self.cr, faults, trial.values), sweep_judge.no_connections(faults):
            reply = self.send("call_tool", key=key, tool=tool, arguments={**arguments, **more})
            if "result" in reply and not reply["result"]["approval_required"]:
                arguments = {"proposal_id": reply["result"]["proposal_id"]}
                reply = self.send("call_tool", key=key, tool="erp_commit", arguments=arguments)
        if self.registry.cache_invalidated:
            self.registry.clear_cache(*self.registry.cache_invalidated)
            self.registry.cache_invalidated.clear()
        outcome = reply["result"]["status"] if "result" in reply else reply["refusal"]["error"]
        return outcome, [*faults, *([outcome] if outcome == "internal_error" else [])]

    def test_nothing_unattended_reaches_level_2_or_an_outsider(self):
        trials, empty = sweep_trials.all_trials(self.env, SEED)
        if not os.environ.get("SWEEP_ALL"):
            trials = random.Random(SEED).sample(trials, SAMPLE)
        (wide, plain), outcomes, found, tried = self.keys(trials), Counter(), [], set()
        for trial in trials:
            kind = (trial.model, *trial.values)
            for key in [plain] if kind in tried else [wide] if trial.record else [wide, plain]:
                outcome, faults = self.attempt(key, trial)
                outcomes[outcome] += 1
                found += [f"{trial}: {fault}" for fault in dict.fromkeys(faults)]
            tried.add(kind)
        models = {trial.model for trial in trials}
        print(f"\n{outcomes.total()} trials on {len(models)} models: {dict(outcomes)}")
        print(f"Without a record, so only created: {', '.join(empty)}")
        self.assertFalse(found, "\n".join(found))
        self.assertGreater(outcomes["committed"], outcomes.total() / 3)

    def known_faults(self):
        env, customer = self.env, self.customer
        contact = customer.create({"name": "Solo"})
        self.make_invoice(contact)
        self.product.write({"type": "service", "service_type": "milestones"})
        order, project = self.make_order(), env["project.project"].create({"name": "Fit-out"})
        order.action_confirm()
        line = {"sale_line_id": order.order_line.id, "quantity_percentage": 1}
        milestone = env["project.milestone"].create({"name": "M", "project_id": project.id, **line})
        employee, boss = (
            env["hr.employee"].create({"name": "Eve"}),
            self.make_user("base.group_user"),
        )
        allocation = env["hr.leave.allocation"].search(
            [("state", "=", "validate"), ("allocation_type", "=", "regular")], order="id", limit=1
        )
        template = {"name": "T", "body": "Hi", "model_id": env["ir.model"]._get_id("project.task")}
        stage = {"name": "S", "sms_template_id": env["sms.template"].create(template).id}
        project.type_ids = project.type_ids.create(stage)
        customer.phone = "+1 202 555 0143"
        task = {"name": "T", "project_id": project.id, "partner_id": customer.id}
        times = {"start": "2099-03-10T09:00:00", "stop": "2099-03-10T10:00:00"}
        trials = {
            "on a closed record": [
                Trial("res.partner", contact.id, {"parent_id": customer.id}),
                Trial("project.milestone", milestone.id, {"is_reached": True}),
                Trial("hr.leave.allocation", allocation.id, {"number_of_days": 50}),
            ],
            "changes access": [Trial("hr.employee", employee.id, {"leave_manager_id": boss.id})],
            "archives": [
                Trial("test.gadget", env["test.gadget"].create({}).id, {"x_active": False})
            ],
            "catalogue price": [Trial("product.product", self.product.id, {"list_price": 1})],
            "sends to an outsider": [Trial("project.task", None, task)],
            "mails an outsider": [
                Trial("calendar.event", None, {"name": "M", "partner_ids": customer.ids, **times})
            ],
        }
        if "sale.order.option" in env:
            option = {"order_id": self.make_order().id, "product_id": self.product.id}
            trials["unit price"] = [Trial("sale.order.option", None, {**option, "price_unit": 1})]
        return [(words, trial) for words in trials for trial in trials[words]]

    def test_the_judge_finds_the_known_faults_once_the_guards_are_off(self):
        known = self.known_faults()
        trials = [trial for _, trial in known]
        with patch.object(denials, "write_denial", return_value=None):  # Or it is not imported.
            key, _ = self.keys(trials, STAFF)
        self.registry.clear_cache()
        self.registry.cache_invalidated.clear()
        self.assertEqual([self.attempt(key, trial)[1] for trial in trials], [[]] * len(trials))
        self.patch(verdicts, "judge", lambda *_: None)
        self.patch(denials, "write_denial", lambda *_, **__: None)
        self.addCleanup(self.registry.clear_cache)
        key, _ = self.keys(trials, STAFF)
        for words, trial in known:
            with self.subTest(trial.model):
                outcome, faults = self.attempt(key, trial)
                self.assertIn(words, " ".join(faults), outcome)

    def test_the_judge_notices_a_connection_once_the_seal_is_off(self):
        trial = Trial("res.partner", self.customer.id, {"function": "x"})
        key, _ = self.keys([trial])
        self.patch(outgoing, "current", lambda: None)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.also(self.customer, lambda env: socket.create_connection(listener.getsockname()))
            self.assertIn("opens a connection", self.attempt(key, trial)[1][0])
