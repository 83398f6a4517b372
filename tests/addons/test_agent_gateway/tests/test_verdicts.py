"""A change is judged by what it does, whatever its fields are called."""

from contextlib import contextmanager
from unittest.mock import patch

from odoo import Command
from odoo.addons.agent_gateway import api
from odoo.addons.agent_gateway.kernel import compat
from odoo.addons.agent_gateway.kernel.approval import stored
from odoo.addons.agent_gateway.kernel.declarations.installed import installed
from odoo.addons.agent_gateway.kernel.policy import denials, files
from odoo.exceptions import UserError

from .common import BusinessCase

NAMED = {"read": ["name"]}


class VerdictCase(BusinessCase):
    def also(self, records, effect):
        """Have a model's own code do something more on each write."""
        write = type(records).write

        def write_and_more(own, values):
            done = write(own, values)
            if "function" in values:
                effect(own.sudo().env)
            return done

        self.patch(type(records), "write", write_and_more)


class TestRefused(VerdictCase):
    def test_a_new_parent_would_move_posted_journal_items(self):
        contact = self.env["res.partner"].create({"name": "Solo"})
        invoice, key = self.make_invoice(contact), self.unattended({"res.partner": ["parent_id"]})
        self.refuse("policy_denied", key, contact, parent_id=self.customer.id)
        self.assertEqual(invoice.line_ids.partner_id, contact)
        fresh = self.env["res.partner"].create({"name": "Fresh"})
        self.commit(key, self.propose(key, fresh, parent_id=self.customer.id))

    def test_a_milestone_would_deliver_a_confirmed_order(self):
        values = {"type": "service", "service_type": "milestones", "invoice_policy": "delivery"}
        self.product.write(values)
        order = self.make_order()
        order.action_confirm()
        milestone = self.env["project.milestone"].create(
            {
                "name": "Done",
                "project_id": self.env["project.project"].create({"name": "Fit-out"}).id,
                "sale_line_id": order.order_line.id,
                "quantity_percentage": 1,
            }
        )
        key = self.unattended({"project.milestone": ["is_reached", "name"]}, "base.group_user")
        self.refuse("policy_denied", key, milestone, is_reached=True)
        self.assertEqual(order.order_line.qty_delivered, 0)
        self.commit(key, self.propose(key, milestone, name="Handed over"))

    def test_a_leave_manager_would_gain_a_group(self):
        employee, boss = (
            self.env["hr.employee"].create({"name": "Eve"}),
            self.make_user("base.group_user"),
        )
        key = self.unattended({"hr.employee": ["leave_manager_id"]}, "hr.group_hr_user")
        groups = boss[compat.USER_GROUPS]
        self.refuse("policy_denied", key, employee, leave_manager_id=boss.id)
        self.assertEqual(boss[compat.USER_GROUPS], groups)

    def test_each_level_2_side_effect_gets_the_same_sentence_and_is_taken_back(self):
        order, confirmed = self.make_order(), self.make_order()
        confirmed.action_confirm()
        invoice, tag = (
            self.make_invoice(self.customer),
            self.customer.category_id.create({"name": "T"}),
        )
        effects = [
            lambda env: order.with_env(env).action_confirm(),
            lambda env: order.with_env(env).unlink(),
            lambda env: tag.with_env(env).unlink(),
            lambda env: tag.with_env(env).write({"active": False}),
            lambda env: invoice.with_env(env).write({"ref": "other"}),
            lambda env: confirmed.order_line.with_env(env).write({"discount": 5}),
            lambda env: confirmed.with_env(env).write(
                {"partner_invoice_id": self.approver.partner_id.id}
            ),
            lambda env: env["sale.order"].create({"partner_id": self.customer.id, "state": "sale"}),
            lambda env: env["account.move"].create({}),
            lambda env: env["res.partner.category"].create({"name": "Old", "active": False}),
            lambda env: self.approver.with_env(env).write({"login": "taken-over"}),
            lambda env: self.company.partner_id.with_env(env).write({"street": "Elsewhere"}),
        ]
        key, chosen, sentences = self.unattended({"res.partner": ["function"]}), [], set()
        self.also(self.customer, lambda env: chosen[-1](env))
        for number, effect in enumerate(effects):
            chosen.append(effect)
            with self.subTest(number):
                sentences.add(self.refuse("policy_denied", key, self.customer, function="x"))
        self.assertEqual(len(sentences), 1)
        self.assertEqual((order.state, tag.active, invoice.ref), ("draft", True, False))

    def test_the_real_run_is_judged_again(self):
        key, tag = (
            self.writer({"res.partner": ["function"]}),
            self.customer.category_id.create({"name": "T"}),
        )
        proposal, runs = self.propose(key, self.customer, function="x"), iter([False, True])
        self.also(self.customer, lambda env: next(runs) and tag.with_env(env).unlink())
        self.approve(proposal.id, self.approver)
        self.assertEqual(
            (proposal.state, self.customer.function, tag.exists()), ("failed", False, tag)
        )


class TestNeedsPerson(VerdictCase):
    def test_an_approved_allocation_is_never_changed_unattended(self):
        kind = self.env["hr.leave.type"].create(
            {"name": "Rest", "allocation_validation_type": "hr"}
        )
        employee = self.env["hr.employee"].create({"name": "Eve"})
        allocation = self.env["hr.leave.allocation"].create(
            {"employee_id": employee.id, "holiday_status_id": kind.id, "number_of_days": 5}
        )
        allocation.action_approve()
        rule = {"hr.leave.allocation": ["number_of_days"]}
        key = self.unattended(rule, "hr_holidays.group_hr_holidays_manager")
        self.assert_waits(key, self.propose(key, allocation, number_of_days=50), "has a status")
        self.assertEqual((allocation.state, allocation.number_of_days), ("validate", 5))

    def test_so_is_any_record_with_a_status_and_no_profile(self):
        claim = self.env["test.claim"].create({"name": "A"})
        key = self.unattended({"test.claim": {"write": ["name"], "create": ["name"]}})
        self.assert_waits(key, self.create(key, "test.claim", name="B"))
        proposal = self.propose(key, claim, name="C")
        self.assert_waits(key, proposal)
        self.assertEqual(
            (self.approve(proposal.id, self.approver).state, claim.name), ("committed", "C")
        )

    def test_catalogue_prices(self):
        offer = self.env["product.supplierinfo"].create(
            {"partner_id": self.customer.id, "product_tmpl_id": self.product.product_tmpl_id.id}
        )
        for record, name in (
            (self.product, "list_price"),
            (self.product.product_tmpl_id, "list_price"),
            (offer, "discount"),
            (self.env["test.gadget"].create({}), "x_studio_sale_price"),
        ):
            key = self.unattended({record._name: [name]})
            self.assert_waits(key, self.propose(key, record, **{name: 3}), "catalogue price")
        key = self.unattended({"product.product": {"create": ["name", "list_price"]}})
        self.assert_waits(key, self.create(key, "product.product", name="Stool", list_price=3))
        self.commit(key, self.create(key, "product.product", name="Stool"))
        self.assertEqual(self.product.list_price, 10)

    def test_a_name_that_reaches_a_bank_account_and_one_that_reaches_only_an_invoice(self):
        invoice, key = self.make_invoice(self.customer), self.unattended({"res.partner": ["name"]})
        self.commit(key, self.propose(key, self.customer, name="Acme Ltd"))
        self.assertEqual(invoice.invoice_partner_display_name, "Acme Ltd")
        bank = self.customer.bank_ids.create({"acc_number": "123", "partner_id": self.customer.id})
        proposal = self.propose(key, self.customer, name="Other Ltd")
        self.assert_waits(key, proposal, "bank account")
        self.approve(proposal.id, self.approver)
        self.assertEqual(bank.acc_holder_name, "Other Ltd")

    def test_an_assignment_beyond_the_write_scope(self):
        meter = self.env["test.meter"].create({})
        self.also(self.customer, lambda env: meter.with_env(env).write({"reading": 7}))
        for rule in ({}, {"test.meter": {"read": ["reading"]}}, {"test.meter": ["read_on"]}):
            key = self.unattended({"res.partner": ["function"], **rule})
            self.assert_waits(key, self.propose(key, self.customer, function="x"), "may not change")
        key = self.unattended({"res.partner": ["function"], "test.meter": ["reading"]})
        self.commit(key, self.propose(key, self.customer, function="x"))

    def test_a_change_that_comes_to_need_a_person_is_not_applied_without_one(self):
        key = self.unattended({"res.partner": ["function"]})
        proposal = self.propose(key, self.customer, function="x")
        self.also(self.customer, lambda env: env["test.claim"].create({}))
        self.refusal("stale", key, "erp_commit", proposal_id=proposal.id)
        self.assertEqual((proposal.state, self.customer.function), ("stale", False))

    def test_a_hashed_field_is_set_only_by_a_person_and_its_value_is_not_echoed(self):
        rule = {"read": ["ref", "name"], "write": ["ref"], "create": ["name", "ref"]}
        key = self.unattended({"res.partner": {**rule, "mask": {"ref": "hash"}}})
        request = {"model": "res.partner", "ids": self.customer.ids, "values": {"ref": "guess"}}
        reply = self.call(key, "erp_propose_write", **request)
        self.assertEqual(reply["diff"][0]["changes"]["ref"]["to"], "***")
        self.assert_waits(key, self.env["agent.proposal"].browse(reply["proposal_id"]), "hashed")
        self.assert_waits(key, self.create(key, "res.partner", name="N", ref="guess"))
        self.commit(key, self.create(key, "res.partner", name="N"))

    def test_so_is_one_that_a_hashed_field_is_copied_from(self):
        self.env["crm.lead"].create({"name": "Deal", "partner_id": self.customer.id})
        hashed = {"read": ["phone"], "mask": {"phone": "hash"}}
        key = self.unattended({"res.partner": {"write": ["phone"]}, "crm.lead": hashed})
        self.assert_waits(key, self.propose(key, self.customer, phone="+1 555 010 9999"))

    def test_a_draft_that_needs_a_person_becomes_a_proposal(self):
        hashed = {"read": ["client_order_ref"], "mask": {"client_order_ref": "hash"}}
        tool = "odoo_create_sale_order_draft"
        key = self.make_key(mode="read-write", tools=[tool], models={"sale.order": hashed})
        lines = [{"product_id": self.product.id, "quantity": 1}]
        request = {"customer_id": self.customer.id, "lines": lines, "client_order_ref": "guess"}
        reply = self.call(key, tool, **request, idempotency_key="k")
        self.assertFalse(self.customer.sale_order_ids)
        proposal = self.approve(reply["proposal"]["proposal_id"], self.approver)
        self.assertEqual((proposal.name, proposal.state), ("Quotation", "committed"))
        self.assertEqual(self.customer.sale_order_ids.client_order_ref, "guess")


class TestAllowed(VerdictCase):
    def test_everyday_changes_need_no_person_on_a_customer_with_a_history(self):
        self.make_invoice(self.customer)
        self.make_order().action_confirm()
        self.customer.child_ids = [Command.create({"name": "Kid"})]
        self.customer.bank_ids = [Command.create({"acc_number": "123"})]
        self.env["crm.lead"].create({"name": "Deal", "partner_id": self.customer.id})
        values = {"phone": "+1 555 010 3", "street": "1 Road", "zip": "1", "function": "HQ"}
        key = self.unattended({"res.partner": list(values)})
        self.commit(key, self.propose(key, self.customer, **values))
        self.assertEqual(self.customer.child_ids.street, "1 Road")

    def test_a_deal_moves_to_any_stage(self):
        lead = self.env["crm.lead"].create({"name": "Deal", "type": "opportunity"})
        key = self.unattended({"crm.lead": ["stage_id"], "crm.stage": NAMED})
        for stage in self.env["crm.stage"].search([])[1:]:
            self.commit(key, self.propose(key, lead, stage_id=stage.id))
            self.assertEqual(lead.stage_id, stage)

    def test_a_task_is_created_and_assigned(self):
        project = self.env["project.project"].create({"name": "Fit-out"})
        rule = {"read": ["name"], "write": ["user_ids"], "create": ["name", "project_id"]}
        key = self.unattended({"project.task": rule, "project.project": NAMED})
        proposal = self.create(key, "project.task", name="Measure", project_id=project.id)
        self.commit(key, proposal)
        task = self.env["project.task"].browse(stored.written(proposal))
        self.commit(key, self.propose(key, task, user_ids=self.approver.ids))
        self.assertIn(self.approver, task.user_ids)

    def test_a_default_that_would_name_the_agents_user_names_the_operator_or_nobody(self):
        times = {"start": "2099-03-10T09:00:00", "stop": "2099-03-10T10:00:00"}
        seller = self.make_user("sales_team.group_sale_salesman", "project.group_project_user")
        project = self.env["project.project"].create({"name": "Fit-out"})
        for operator in (seller, seller.browse()):
            for model, more, field in (
                ("crm.lead", {}, "user_id"),
                ("calendar.event", times, "partner_ids"),
                ("project.task", {"project_id": project.id}, "user_ids"),
            ):
                rules = {model: {"create": ["name", *more]}, "project.project": NAMED}
                groups = () if model == "project.task" else ("base.group_user",)
                key = self.unattended(rules, *groups, operator=operator)
                self.commit(key, proposal := self.create(key, model, name="Mine", **more))
                named = self.env[model].browse(stored.written(proposal))[field]
                self.assertEqual(named, operator.partner_id if more is times else operator, model)

    def test_names_count_as_whole_words_and_by_type(self):
        values = {"x_studio_secretary": "Sam", "x_studio_home_state": "Utah", "bank_holiday": True}
        key, gadget = (
            self.unattended({"test.gadget": list(values)}),
            self.env["test.gadget"].create({}),
        )
        self.commit(key, self.propose(key, gadget, **values))
        rows = self.call(key, "erp_search_read", model="test.gadget")["records"]
        self.assertEqual(rows, [{"id": gadget.id, **values}])
        with self.assertRaisesRegex(UserError, "is a secret"):
            self.make_agent(models={"test.gadget": {"read": ["x_studio_clientsecret"]}})


@contextmanager
def before_the_denials(env):
    """Stores a policy as a release did that did not know these fields."""
    with patch.object(denials, "write_denial", return_value=None):
        yield
    env.registry.clear_cache()


class TestWithdrawn(BusinessCase):
    def test_a_policy_with_such_a_grant_opens_says_so_and_the_grant_does_nothing(self):
        gadget, order = self.env["test.gadget"].create({}), self.make_order()
        extra = self.env["test.extra"].create({"order_id": order.id})
        file = b"""agents: {old: {mode: read-write, models: {
            test.gadget: {write: [x_name, x_active, x_studio_locked]},
            test.extra: {write: [name, x_net_price, order_id]}}}}"""
        agents = self.env["agent.agent"]
        with self.assertRaisesRegex(UserError, "x_net_price would set a price"):
            files.load(agents, file)
        with before_the_denials(self.env):
            files.load(agents, file)
        report, agent = str(files.load(agents, file)), agents._named("old")
        key = agent._issue_key()
        for record, name, value in (
            (gadget, "x_active", False),
            (gadget, "x_studio_locked", True),
            (extra, "x_net_price", 1),
            (extra, "order_id", None),
        ):
            for text in (report, agent.withdrawn_grants):
                self.assertIn(f"{record._name}: the write grant on {name} is withdrawn", text)
            self.refuse("policy_denied", key, record, **{name: value})
        self.apply(key, extra, name="Gift wrap")
        order.action_confirm()
        self.refuse("invalid_state", key, extra, name="Late")

    def test_an_optional_product_cannot_be_priced(self):
        # Odoo 19 keeps optional products among the order's own lines.
        model, price = (
            ("test.extra", "x_net_price") if compat.ODOO_19 else ("sale.order.option", "price_unit")
        )
        order = self.make_order(state="sent")
        rule = {"create": ["order_id", "name", price, *([] if compat.ODOO_19 else ["discount"])]}
        with before_the_denials(self.env):
            key = self.unattended({model: rule, "sale.order": NAMED})
        for name in rule["create"][2:]:
            request = {"model": model, "values": {"order_id": order.id, "name": "Laptop", name: 1}}
            self.refusal(
                "policy_denied", key, "erp_propose_create", **request, idempotency_key=name
            )
        self.assertFalse(self.env[model].search([("order_id", "=", order.id)]))


class TestProfiles(VerdictCase):
    def declare(self, *profiles):
        pack = type(self.env["agent.pack.test_rfq"])
        self.patch(pack, "_profiles", lambda _: list(profiles))
        self.registry.clear_cache()
        self.addCleanup(self.registry.clear_cache)

    def test_a_profile_says_which_states_are_open(self):
        self.declare(api.Profile(model="test.claim", state="x_studio_status", open_states=("new",)))
        new, granted = self.env["test.claim"].create([{}, {"x_studio_status": "granted"}])
        key = self.unattended({"test.claim": ["name"]})
        self.commit(key, self.propose(key, new, name="A"))
        self.refuse("invalid_state", key, granted, name="A")

    def test_an_expected_effect_is_milder_unless_it_is_level_2(self):
        tag, order = self.customer.category_id.create({"name": "T"}), self.make_order()
        effects = {
            ("archive", tag._name): lambda env: tag.with_env(env).write({"active": False}),
            ("delete", "sale.order"): lambda env: order.with_env(env).unlink(),
            ("create", "account.move"): lambda env: env["account.move"].create({}),
            ("assign", "res.users"): lambda env: self.approver.with_env(env).write({"login": "x"}),
        }
        expected = [
            api.Expected(operation="write", effect=e, model=m, reason="") for e, m in effects
        ]
        self.declare(api.Profile(model="res.partner", expected=tuple(expected)))
        key, (milder, *firm) = self.writer({"res.partner": ["function"]}), effects.values()
        self.also(self.customer, lambda env: effect(env))
        for effect in firm:  # noqa: B007 (the lambda above uses it)
            self.refuse("policy_denied", key, self.customer, function="x")
        effect = milder
        self.apply(key, self.customer, function="x")
        self.assertFalse(tag.active)

    def test_no_profile_opens_a_confirmed_document_a_secret_or_a_ledger(self):
        with self.assertRaisesRegex(ValueError, "cannot be an open one"):
            api.Profile(model="sale.order", open_states=("draft", "sale"))
        self.declare(
            api.Profile(model="purchase.order", open_states=("draft", "to approve")),
            *(api.Profile(model=model) for model in ("res.users", "test.meter", "stock.quant")),
        )
        self.assertEqual(installed(self.env).profiles["purchase.order"].open_states, ("draft",))
        for model, name in (
            ("res.users", "name"),
            ("test.meter", "password"),
            ("stock.quant", "quantity"),
        ):
            with self.assertRaisesRegex(UserError, "every agent|no agent"):
                self.writer({model: [name]})
