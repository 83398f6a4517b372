import json
from datetime import timedelta

from odoo import Command, fields
from odoo.addons.agent_gateway.kernel.compat import ODOO_19
from odoo.exceptions import AccessError, ValidationError
from odoo.models import MAGIC_COLUMNS

from .common import ADD, CREATE, PREVIEW, SalesCase
from .shop import in_the_form, sell, set_warning

# What tells any two orders apart.
OWN_TO_A_RECORD = {*MAGIC_COLUMNS, "order_id", "date_order", "agent_name", "access_token"}


def stored_values(record, *skipped):
    names = [
        name
        for name, field in record._fields.items()
        if field.store and field.type != "one2many" and name not in (*OWN_TO_A_RECORD, *skipped)
    ]
    return {name: record[name] or False for name in names}


class TestDrafts(SalesCase):
    def test_a_draft_equals_one_made_in_the_form_field_for_field(self):
        shop = self.shop
        self.env["crm.team"].create({"name": "Desks", "member_ids": self.seller.ids})
        self.env["ir.config_parameter"].set_param("account.use_invoice_terms", True)
        self.company.invoice_terms = "<p>Pay on time.</p>"
        if ODOO_19 and "quotation.document" in self.env:
            self.env["quotation.document"].search([], limit=1).write(
                {"add_by_default": True, "quotation_template_ids": False}
            )
        key = self.sales_key(operator=self.seller, limits={"max_discount": 5})
        wanted = [(shop.chair, 10), (shop.chair, 9, 5), (shop.lamp, 3), (shop.fitting, 1.5)]
        wanted.append((shop.ochre_desk, 1))
        for customer in (shop.wombat, shop.buyer, shop.numbat):
            with self.subTest(customer.name):
                typed = in_the_form(self.seller, customer, *wanted)
                drafted = self.draft(*wanted, key=key, customer=customer)
                self.assertEqual(stored_values(drafted, "name"), stored_values(typed, "name"))
                self.assertEqual(
                    [stored_values(line) for line in drafted.order_line],
                    [stored_values(line) for line in typed.order_line],
                )
                previewed = self.preview(*wanted, key=key, customer=customer)["order"]
                self.assertEqual(
                    [line["price_total"] for line in previewed["lines"]],
                    typed.order_line.mapped("price_total"),
                )
                self.assertEqual(previewed["amount_total"], typed.amount_total)

    def test_the_customers_pricelist_terms_and_addresses_apply(self):
        shop = self.shop
        order = self.draft((shop.chair, 10), (shop.fitting, 1))
        priced = [(line.price_unit, line.discount) for line in order.order_line]
        self.assertEqual(priced, [(80, 0), (40, 25)])
        self.assertEqual((order.amount_untaxed, order.amount_tax), (830, 174.3))
        self.assertEqual(order.partner_invoice_id, shop.accounts)
        self.assertEqual(order.partner_shipping_id, shop.dock)
        self.assertEqual(order.payment_term_id.name, "Shop terms")

    def test_a_preview_stores_nothing_takes_no_number_and_needs_no_right_to_write(self):
        key = self.make_key(tools=[PREVIEW])
        sequence = self.env.ref("sale.seq_sale_order")
        before = (self.stored(), sequence.number_next_actual)
        reply = self.preview((self.chair, 10, 50), key=key)
        self.assertEqual((reply["order"]["amount_total"], reply["order"]["id"]), (484, None))
        self.assertEqual(reply["beyond_limits"], ["max_discount"])
        self.assertEqual((self.stored(), sequence.number_next_actual), before)

    def test_the_operator_else_the_customers_salesperson_is_asked_to_review(self):
        theirs = self.make_user("sales_team.group_sale_salesman")
        self.wombat.user_id = theirs
        for key, expected in (
            (self.key, theirs),
            (self.sales_key(operator=self.seller), self.seller),
        ):
            order = self.draft(key=key, customer=self.shop.buyer)
            self.assertEqual((order.user_id, order.activity_ids.user_id), (expected, expected))
            self.assertEqual(order.agent_name, self.agent_of(key).name)
            self.assertFalse(order.copy().agent_name)

    def test_a_salesperson_who_has_left_is_not_assigned(self):
        self.wombat.user_id = self.seller
        self.seller.active = False
        order = self.draft()
        self.assertFalse(order.user_id or order.activity_ids)

    def test_notes_stay_text_and_nobody_is_sent_anything(self):
        self.wombat.user_id = self.seller
        markup = '=1+1 <a href="https://example.com">x</a> ]]>'
        mails = self.env["mail.mail"].search_count([])
        request = self.request(note=markup, client_order_ref="PO <7>")
        request["lines"][0]["note"] = markup
        order = self.env["sale.order"].browse(self.call(self.key, CREATE, **request)["order"]["id"])
        self.assertEqual(order.order_line.name, f"[QK-1] Quokka Chair\nBent beech\n{markup}")
        self.assertEqual(order.client_order_ref, "PO <7>")
        [note] = order.message_ids.filtered(lambda message: "=1+1" in message.body)
        self.assertIn("&lt;a href", note.body)
        self.assertTrue(note.is_internal)
        self.assertNotIn(self.wombat, order.message_partner_ids)
        self.assertFalse(order.message_ids.notification_ids)
        self.assertEqual(self.env["mail.mail"].search_count([]), mails)

    def test_a_reference_that_would_export_as_a_formula_is_refused(self):
        self.refuse("invalid_arguments", CREATE, self.request(client_order_ref=" =1+1"))

    def test_other_spellings_of_a_request_replay_it_and_other_content_conflicts(self):
        request = self.request()
        first = self.call(self.key, CREATE, **request)
        as_text = json.dumps([{"product_id": self.chair.id, "quantity": 1.0}])
        spelt = {**request, "lines": as_text, "customer_id": str(self.wombat.id), "note": ""}
        self.assertEqual(self.call(self.key, CREATE, **spelt), {**first, "replayed": True})
        self.assertEqual(len(self.wombat.sale_order_ids), 1)
        request["lines"][0]["quantity"] = 2
        self.refuse("idempotency_conflict", CREATE, request)

    def test_one_bad_line_leaves_no_order_and_is_named(self):
        shop = self.shop
        shop.lamp.sale_ok, shop.fitting.active = False, False
        missing = self.chair.browse(2**31 - 1)
        for code, *line in (
            ("not_found", missing, 1),
            ("not_found", shop.lamp, 1),
            ("not_found", shop.fitting, 1),
            ("invalid_arguments", shop.chair, 0),
            ("invalid_arguments", shop.chair, 0.0001),
        ):
            request = self.request((shop.chair, 1), (shop.teal_desk, 1), line)
            self.assertIn("line 3", self.refuse(code, CREATE, request))

    def test_an_agent_sets_no_price_state_or_impossible_number(self):
        for extra in ({"price_unit": 1}, {"quantity": -1}, {"discount": 101}, {"discount": -5}):
            request = self.request()
            request["lines"][0].update(extra)
            self.refuse("invalid_arguments", CREATE, request)
        self.refuse("invalid_arguments", CREATE, self.request(state="sale"))

    def test_an_archived_customer_gets_no_draft(self):
        self.wombat.active = False
        self.refuse("not_found", CREATE, self.request())

    def test_a_default_state_does_not_confirm_a_draft(self):
        self.env["ir.default"].set("sale.order", "state", "sale")
        self.assertEqual(self.draft().state, "draft")

    def after_create(self, action):
        """Customise Odoo as an addon or an automation would."""
        orders = type(self.env["sale.order"])
        create = orders.create

        def customised(records, values):
            created = create(records, values)
            action(created.sudo())
            return created

        self.patch(orders, "create", customised)

    def test_a_draft_that_an_automation_confirms_is_rolled_back(self):
        self.after_create(lambda order: order.action_confirm())
        self.refuse("policy_denied", CREATE, self.request())

    def test_a_draft_that_an_automation_takes_beyond_the_limit_becomes_a_proposal(self):
        self.after_create(lambda order: order.order_line.write({"price_unit": 5000}))
        key = self.sales_key(limits={"max_amount": 500})
        proposal = self.call(key, CREATE, **self.request())["proposal"]
        self.assertEqual(proposal["beyond_limits"], ["max_amount"])
        self.assertFalse(self.wombat.sale_order_ids)

    def test_a_constraints_own_sentence_reaches_the_agent(self):
        def constraint(order):
            raise ValidationError("Max 500 per order")

        self.after_create(constraint)
        message = self.refuse("business_rule", CREATE, self.request((self.chair, 501)))
        self.assertEqual(message, "Max 500 per order")

    def test_the_agents_user_can_neither_confirm_nor_edit_nor_create_a_confirmed_order(self):
        order = self.draft().with_user(self.agent_of(self.key).user_id)
        confirmed = sell(self.wombat, (self.chair, 1))
        defaults = self.env["sale.order"].default_get(["quotation_document_ids"] if ODOO_19 else [])
        values = {**defaults, "partner_id": self.wombat.id, "state": "sale"}
        line = {"order_id": confirmed.id, "display_type": "line_note", "name": "x"}
        for attempt in (
            order.action_confirm,
            order.unlink,
            lambda: order.order_line.write({"price_unit": 1}),
            lambda: order.create(values),
            lambda: order.order_line.create(line),
        ):
            before = self.stored()
            with self.assertRaises(AccessError):
                attempt()
            self.assertEqual(self.stored(), before)
        self.assertEqual((order.state, order.order_line.price_unit), ("draft", 100))

    def test_fillers_are_absent_and_text_stays_text(self):
        self.assertEqual(self.draft(client_order_ref="007", note=None).client_order_ref, "007")
        search = "odoo_search_sale_order"
        filled = self.call(self.key, search, customer_id=None, query="")
        self.assertEqual(filled, self.call(self.key, search))
        self.assertEqual(filled, self.call(self.key, search, customer_id=0))
        self.refuse("invalid_arguments", search, {"customer_id": -1})

    def test_the_addons_add_no_query_when_a_person_edits_an_order(self):
        self.assert_no_added_query(self.draft().with_user(self.seller), origin="Fair")

    def test_a_line_is_added_last_once_and_priced_as_in_the_form(self):
        order = self.draft((self.shop.lamp, 1))
        order.order_line.sequence = 50
        request = self.addition(order, self.chair, 10)
        first, second = (self.call(self.key, ADD, **request) for _ in range(2))
        self.assertEqual(second, {**first, "replayed": True})
        self.assertEqual([line["price_unit"] for line in first["order"]["lines"]], [55, 80])
        typed = in_the_form(self.seller, self.wombat, (self.shop.lamp, 1), (self.chair, 10))
        self.assertEqual((order.amount_total, len(order.order_line)), (typed.amount_total, 2))

    def test_lines_are_added_only_to_this_agents_own_drafts(self):
        persons = sell(self.wombat, (self.chair, 1), state="draft")
        persons.agent_name = self.agent_of(self.key).name
        for order in (persons, self.draft(key=self.sales_key())):
            self.refuse("policy_denied", ADD, self.addition(order))
        order = self.draft()
        for state in ("sent", "cancel", "sale"):
            order.state = state
            self.refuse("invalid_state", ADD, self.addition(order))

    def test_200_lines_work_and_one_more_is_refused(self):
        self.assertIn(
            "200", self.refuse("too_large", CREATE, self.request(*[(self.chair, 1)] * 201))
        )
        order = self.draft(*[(self.chair, 1)] * 200)
        self.assertEqual((len(order.order_line), order.amount_untaxed), (200, 20_000))
        self.assertIn("200", self.refuse("too_large", ADD, self.addition(order)))

    def test_drafts_count_against_the_days_writes_and_are_in_the_audit(self):
        key = self.sales_key(quota={"writes_per_day": 1})
        order = self.draft(key=key)
        self.refuse("quota_exceeded", CREATE, self.request(), key)
        [entry] = self.entries(self.agent_of(key), event="outcome", status="ok")
        self.assertEqual((entry.model, entry.record_ids), ("sale.order", str(order.id)))

    def test_sale_warnings_of_the_customers_company_and_of_products_are_passed_on(self):
        set_warning(self.wombat, "Pays late")
        set_warning(self.chair, "Ships flat")
        reply = self.call(self.key, CREATE, **self.request(customer=self.shop.buyer))
        self.assertEqual(
            [(warning["code"], warning["message"]) for warning in reply["warnings"]],
            [("customer_warning", "Pays late"), ("product_warning", "Ships flat")],
        )

    def test_a_blocking_warning_refuses_where_the_form_would(self):
        for record in (self.chair, self.wombat):
            set_warning(record, "Stop", "block")
            if ODOO_19:  # Its warnings never block.
                self.assertEqual(self.draft().state, "draft")
            else:
                self.assertIn("blocked", self.refuse("business_rule", CREATE, self.request()))
            set_warning(record, False, "no-message")

    def test_a_recent_draft_with_the_same_lines_or_reference_is_a_likely_duplicate(self):
        def duplicates(*wanted, **extra):
            reply = self.call(self.key, CREATE, **self.request(*wanted, **extra))
            return [warning["order_id"] for warning in reply["warnings"]]

        first = self.draft((self.chair, 2), (self.shop.lamp, 1), client_order_ref="PO-1")
        self.assertEqual(duplicates((self.chair, 3)), [])
        self.assertEqual(duplicates((self.shop.lamp, 1), (self.chair, 2)), first.ids)
        self.assertEqual(duplicates((self.chair, 4), client_order_ref="PO-1"), first.ids)
        long_ago = fields.Datetime.now() - timedelta(days=4)
        self.cr.execute("UPDATE sale_order SET create_date = %s", [long_ago])
        self.assertEqual(duplicates((self.chair, 3)), [])

    def test_a_combo_is_left_to_a_person(self):
        item = Command.create({"product_id": self.chair.id})
        choice = self.env["product.combo"].create({"name": "Seat", "combo_item_ids": [item]})
        combo = self.chair.create({"name": "Set", "type": "combo", "combo_ids": choice.ids})
        self.refuse("business_rule", CREATE, self.request((combo, 1)))
