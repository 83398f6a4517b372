"""Writes that meet another addon's locks, lines, onchanges, roles and jobs."""

from odoo import Command
from odoo.addons.agent_gateway.admin import access_check
from odoo.addons.agent_gateway.tests.common import Refused

from .common import DRAFT, REVISE, SELLER, CompatCase

CONTRACT, TICKET = "contract.contract", "helpdesk.ticket"


class TestQuotations(CompatCase):
    def assert_refused(self, order, **change):
        before = self.stored(order), self.env["agent.proposal"].search([])
        with self.assertRaises(Refused) as refused:
            self.write(REVISE, order_id=order.id, **change)
        self.assertNotEqual(refused.exception.error, "internal_error")
        self.assertEqual((self.stored(order), self.env["agent.proposal"].search([])), before)

    def assert_needs_a_person(self, order, **change):
        before = self.stored(order)
        self.assertEqual(
            self.write(REVISE, order_id=order.id, **change)["proposal"]["status"], "pending"
        )
        self.assertEqual(self.stored(order), before)

    def promote(self, **reward):
        program = {"name": "Spring", "program_type": "promotion", "trigger": "auto"}
        rule = Command.create({"reward_point_mode": "order"})
        parts = {"rule_ids": [rule], "reward_ids": [Command.create(reward)]}
        return self.env["loyalty.program"].create({**program, **parts}).reward_ids

    def claim(self, order, reward):
        order._update_programs_and_rewards()
        [coupon] = (c for c, rewards in order._get_claimable_rewards().items() if reward in rewards)
        order._apply_program_reward(reward, coupon)
        return order.order_line.filtered("is_reward_line")

    def ship(self, order):
        product = self.env["product.product"].create({"name": "Freight", "type": "service"})
        carrier = {"name": "Van", "product_id": product.id, "fixed_price": 12}
        order.set_delivery_line(self.env["delivery.carrier"].create(carrier), 45)
        return order.order_line.filtered("is_delivery")

    def test_a_validated_quotation_is_locked_as_in_the_form(self):
        model = self.env["ir.model"]._get_id("sale.order")
        tier = {"model_id": model, "review_type": "individual", "reviewer_id": self.approver.id}
        self.env["tier.definition"].create(tier)
        order = self.draft(self.customer, (self.lantern, 35), (self.wick, 1))
        lantern, wick = order.order_line
        self.at_once(REVISE, order_id=order.id, change=[{"line_id": wick.id, "quantity": 2}])
        order.with_user(self.operator).request_validation()
        order.with_user(self.approver).validate_tier()
        self.assertEqual(order.validation_status, "validated")

        self.assert_refused(order, change=[{"line_id": lantern.id, "quantity": 900}])
        self.assert_refused(order, add=[{"product_id": self.lantern.id, "quantity": 900}])
        self.assert_refused(order, remove=wick.ids)

    def test_a_promotions_line_cannot_be_multiplied(self):
        order = self.draft(self.customer, (self.lantern, 10))
        line = self.claim(order, self.promote(reward_type="discount", discount=8))
        self.assert_refused(order, change=[{"line_id": line.id, "quantity": 11}])
        self.assertEqual(order.amount_untaxed, 920)

    def test_freight_that_a_person_added_is_changed_only_by_a_person(self):
        order = self.draft(self.customer, (self.lantern, 2))
        freight = self.ship(order.with_user(self.operator).sudo())
        self.assert_needs_a_person(order, remove=freight.ids)
        self.assertEqual(order.amount_untaxed, 245)

    def test_a_new_quantity_beside_freight_asks_for_new_rates_as_in_the_form(self):
        order = self.draft(self.customer, (self.lantern, 2))
        self.ship(order)
        change = [{"product": "Storm Lantern", "quantity": 9}]
        self.assert_as_by_hand(
            lambda: self.retyped(order, lines={0: {"product_uom_qty": 9}}),
            lambda: self.at_once(REVISE, order_id=order.id, change=change),
        )
        self.assertTrue(order.recompute_delivery_price)

    def test_a_copy_charges_no_gift_and_turns_no_shipping_into_goods(self):
        order = self.quotation(self.customer, (self.lantern, 2))
        gift = self.claim(
            order, self.promote(reward_type="product", reward_product_id=self.wick.id)
        )
        freight = self.ship(order)
        self.assertEqual((gift.price_subtotal, len(order.order_line)), (0, 3))

        copy = self.at_once(DRAFT, copy_from=order.id)

        goods = copy.order_line.filtered(lambda line: not line.is_delivery)
        self.assertEqual((goods.product_id, goods.mapped("price_subtotal")), (self.lantern, [200]))
        self.assertLessEqual((copy.order_line - goods).product_id, freight.product_id)

    def test_a_copy_for_another_customer_has_nothing_of_the_first_ones_terms(self):
        order = self.quotation(self.trader, (self.lantern, 10))
        agreed = "Agreed with Lampes du Port"
        note = Command.create({"display_type": "line_note", "name": agreed})
        order.order_line.name += f"\n{agreed}"
        order.write({"note": agreed, "order_line": [note]})
        self.assert_as_by_hand(
            lambda: self.quotation(self.customer, (self.lantern, 10)),
            lambda: self.at_once(DRAFT, copy_from=order.id, customer_id=self.customer.id),
        )

    def test_a_customers_order_type_sets_the_number_series_and_shipping_policy(self):
        series = self.env["ir.sequence"].create({"name": "Export", "prefix": "EX", "padding": 4})
        kind = {"name": "Export", "sequence_id": series.id, "picking_policy": "one"}
        self.trader.sale_type = self.env["sale.order.type"].create(kind)
        order = self.assert_as_by_hand(
            lambda: self.quotation(self.trader, (self.lantern, 1)),
            lambda: self.draft(self.trader, (self.lantern, 1)),
        )
        self.assertEqual((order.name[:2], order.picking_policy), ("EX", "one"))

    def test_a_queued_job_needs_a_person_and_is_queued_once_approved(self):
        orders, jobs = self.registry["sale.order"], self.env["queue.job"]
        create = orders.create

        def create_and_queue(records, values):
            made = create(records, values)
            made.with_delay().action_quotation_sent()
            return made

        self.patch(orders, "create", create_and_queue)
        lines = [{"product_id": self.lantern.id, "quantity": 1}]
        reply = self.write(DRAFT, customer_id=self.customer.id, lines=lines)
        self.assertEqual((jobs.search_count([]), self.customer.sale_order_count), (0, 0))

        proposal = self.approve(reply["proposal"]["proposal_id"], self.approver)

        self.assertEqual((proposal.state, jobs.search_count([])), ("committed", 1))


class TestOtherModels(CompatCase):
    groups = (*SELLER, "account.group_account_manager", "helpdesk_mgmt.group_helpdesk_user")

    def writer(self, model, kind, names, **policy):
        rules = {"res.partner": {"read": ["name"]}, model: {"read": names, kind: names}}
        own = {"mode": "read-write", "models": rules, "tried": True}
        return self.make_key(**own, **policy, **self.for_operator())

    def test_a_contract_gets_its_customers_pricelist_taxes_and_terms(self):
        key = self.writer(CONTRACT, "create", ["name", "partner_id"])
        contract = self.assert_as_by_hand(
            lambda: self.typed(CONTRACT, {"name": "Care", "partner_id": self.trader}),
            lambda: self.created(CONTRACT, key, name="Care", partner_id=self.trader.id),
        )
        self.assertEqual(contract.pricelist_id.name, "Trade")
        self.assertTrue(contract.fiscal_position_id and contract.payment_term_id)

    def test_a_contracts_discount_needs_a_person_whatever_the_policy_says(self):
        values = {"name": "Care", "product_id": self.wick.id, "date_start": "2030-01-01"}
        contract = self.env[CONTRACT].create(
            {"name": "Care", "partner_id": self.trader.id, "contract_line_ids": [(0, 0, values)]}
        )
        line = contract.contract_line_ids
        key = self.writer(line._name, "write", ["name", "discount"], approval={"required": False})
        change = {"model": line._name, "ids": line.ids}

        named = self.write("erp_propose_write", key=key, **change, values={"name": "Full care"})
        self.call(key, "erp_commit", proposal_id=named["proposal_id"])
        free = self.write("erp_propose_write", key=key, **change, values={"discount": 100})
        self.refusal("approval_invalid", key, "erp_commit", proposal_id=free["proposal_id"])

        self.assertEqual((line.name, line.discount), ("Full care", 0))

    def test_a_ticket_gets_its_customers_name_and_address(self):
        values = {"name": "Flicker", "description": "It flickers.", "x_site": "Pier"}
        key = self.writer(TICKET, "create", [*values, "partner_id"])
        ticket = self.assert_as_by_hand(
            lambda: self.typed(TICKET, {**values, "partner_id": self.customer}),
            lambda: self.created(TICKET, key, **values, partner_id=self.customer.id),
        )
        self.assertEqual(ticket.partner_email, self.customer.email)

    def test_a_required_field_that_is_not_granted_is_named(self):
        values = {"name": "Flicker", "description": "It flickers."}
        key = self.writer(TICKET, "create", list(values))
        with self.assertRaisesRegex(Refused, "x_site|Site"):
            self.write("erp_propose_create", key=key, model=TICKET, values=values)
        advice = " ".join(
            str(one.advice) for one in access_check.needing_action(self.agent_of(key))
        )
        self.assertRegex(advice, "x_site|Site")

    def test_a_ticket_is_moved_by_a_person_with_no_profile(self):
        values = {"name": "Flicker", "description": "It flickers.", "x_site": "Pier"}
        ticket, stage = (
            self.typed(TICKET, values),
            self.env.ref("helpdesk_mgmt.helpdesk_ticket_stage_in_progress"),
        )
        rules = {
            TICKET: {"read": ["name", "stage_id"], "write": ["stage_id"]},
            stage._name: {"read": ["name"]},
        }
        policy = {"mode": "read-write", "models": rules, "approval": {"required": False}}
        key = self.make_key(**policy, **self.for_operator(), tried=True)
        change = {"model": TICKET, "ids": ticket.ids, "values": {"stage_id": stage.id}}
        self.assertTrue(self.write("erp_propose_write", key=key, **change)["approval_required"])


class TestAddresses(CompatCase):
    role, groups = "steward", ("base.group_user", SELLER[1])

    def test_a_new_town_and_postcode_replace_the_location_as_in_the_form(self):
        germany = self.env.ref("base.de")
        town = self.env["res.city"].create({"name": "Hamburg", "country_id": germany.id})
        self.customer.zip_id = self.env["res.city.zip"].create(
            {"name": "20457", "city_id": town.id}
        )
        values = {"zip": "24103", "city": "Kiel"}
        self.assert_as_by_hand(
            lambda: self.retyped(self.customer, {"zip_id": self.env["res.city.zip"], **values}),
            lambda: self.changed(self.customer, **values),
        )
        self.assertEqual((self.customer.city, self.customer.zip_id.name), ("Kiel", False))

    def test_a_new_country_clears_the_old_state(self):
        contact = self.firm("Bay Lights", "us", state_id=self.env.ref("base.state_us_5").id)
        germany = self.env.ref("base.de")
        self.assert_as_by_hand(
            lambda: self.retyped(contact, {"country_id": germany}),
            lambda: self.changed(contact, country_id=germany.id),
        )
        self.assertFalse(contact.state_id)


class TestUserRoles(CompatCase):
    def setUp(self):
        super().setUp()
        rights = [Command.link(self.env.ref("account.group_account_manager").id)]
        role = self.env["res.users.role"].create({"name": "Accountant", "implied_ids": rights})
        self.role_line = [Command.create({"role_id": role.id})]

    def test_the_default_users_role_does_not_reach_a_new_agent(self):
        self.env.ref("base.default_user").role_line_ids = self.role_line
        key = self.role_key("sales", **self.for_operator())
        user = self.agent_of(key).user_id
        self.assertTrue(user.share)
        self.assertFalse(self.env["account.move"].with_user(user).has_access("unlink"))
        self.assertTrue(self.draft(self.customer, (self.lantern, 1), key=key))

    def test_an_agent_whose_user_is_given_a_role_is_stopped(self):
        user = self.agent_of(self.key).user_id
        self.assertTrue(self.call(self.key, "odoo_search_partner", query="Hafen")["partners"])
        user.role_line_ids = self.role_line
        self.assertFalse(user.share)
        self.refusal("policy_denied", self.key, "odoo_search_partner", query="Hafen")
