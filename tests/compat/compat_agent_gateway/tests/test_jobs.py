"""The everyday jobs of every role. What an agent writes is what its operator would have typed."""

from odoo import Command

from .common import DRAFT, REVISE, SELLER, CompatCase, differences

PURCHASE = "purchase.order"


class TestSales(CompatCase):
    def test_the_judge_notices_a_field_a_line_and_a_missed_onchange(self):
        typed = self.stored(self.quotation(self.trader, (self.lantern, 2)))
        line = Command.create({"product_id": self.lantern.id, "product_uom_qty": 3})
        orders = self.env["sale.order"].with_user(self.operator)
        plain = orders.create({"partner_id": self.trader.id, "order_line": [line]})
        named = {found.partition(":")[0] for found in differences(typed, self.stored(plain))}
        self.assertLessEqual({"x_channel", "amount_total", "order_line[0].product_uom_qty"}, named)

    def test_every_role_has_jobs_here(self):
        offered = {name for name, _label in self.env["agent.preset"]._choices()}
        self.assertLessEqual(offered, {case.role for case in CompatCase.__subclasses__()})

    def test_a_quotation_at_home_with_a_kit_and_goods_by_weight(self):
        lines = (self.lantern, 2), (self.kit, 1), (self.rice, 2.5)
        order = self.assert_as_by_hand(
            lambda: self.quotation(self.customer, *lines), lambda: self.draft(self.customer, *lines)
        )
        self.assertEqual((order.amount_untaxed, order.amount_tax), (322.25, 61.23))
        self.assertEqual(order.tag_ids.name, "To review")
        self.assertEqual(order.activity_ids.user_id, self.operator)

    def test_a_quotation_for_a_trader_abroad_and_its_preview(self):
        order = self.assert_as_by_hand(
            lambda: self.quotation(self.trader, (self.lantern, 10)),
            lambda: self.draft(self.trader, (self.lantern, 10)),
        )
        self.assertEqual((order.amount_total, order.x_channel), (900, "field"))
        request = {"customer": "Lampes du Port", "lines": [{"product": "Storm", "quantity": 10}]}
        preview = self.call(self.key, "odoo_preview_sale_order", **request)
        self.assertEqual(preview["order"]["amount_total"], 900)

    def test_a_bulk_quotation_gets_what_its_lines_do_to_its_header(self):
        order = self.assert_as_by_hand(
            lambda: self.quotation(self.customer, (self.wick, 500)),
            lambda: self.draft(self.customer, (self.wick, 500)),
        )
        self.assertEqual(order.x_channel, "field")

    def test_an_approved_discount(self):
        typed = {"product_id": self.lantern, "product_uom_qty": 2, "discount1": 15}
        lines = [{"product_id": self.lantern.id, "quantity": 2, "discount": 15}]
        order = self.assert_as_by_hand(
            lambda: self.typed("sale.order", {"partner_id": self.customer}, typed),
            lambda: self.approved(DRAFT, customer_id=self.customer.id, lines=lines),
        )
        self.assertEqual(order.amount_untaxed, 170)

    def test_an_agreed_price_and_a_customers_code(self):
        typed = {"product_id": self.lantern, "product_uom_qty": 2, "price_unit": 88}
        lines = [{"product_id": self.lantern.id, "quantity": 2, "price": 88}]
        order = self.assert_as_by_hand(
            lambda: self.typed("sale.order", {"partner_id": self.customer}, typed),
            lambda: self.approved(DRAFT, customer_id=self.customer.id, lines=lines),
        )
        change = [{"line_id": order.order_line.id, "customer_code": "H-1"}]
        self.approved(REVISE, order_id=order.id, change=change)
        self.assertEqual((order.amount_untaxed, order.order_line.agent_customer_code), (176, "H-1"))

    def test_freight_a_file_and_an_email(self):
        fee = self.env["product.product"].create({"name": "Fee", "type": "service"})
        self.env["delivery.carrier"].create(
            {"name": "Barge", "product_id": fee.id, "fixed_price": 7}
        )
        on = {"res_model": "res.partner", "res_id": self.customer.id}
        file = self.env["ir.attachment"].create({"name": "po.txt", "raw": b"2", **on})
        order = self.draft(
            self.customer, (self.lantern, 2), carrier="Barge", attachment_ids=file.ids
        )
        self.assertEqual(order.order_line.filtered("is_delivery").price_unit, fee.list_price)
        message = {"model": order._name, "id": order.id, "subject": "Offer", "text": "Here"}
        self.approved("odoo_propose_message", messages=[message])
        mail = self.env["mail.mail"].search([("subject", "=", "Offer")])
        self.assertEqual((order.state, mail.recipient_ids), ("sent", self.customer))

    def test_a_new_quantity_and_reference_on_its_own_draft(self):
        order = self.draft(self.trader, (self.lantern, 2), (self.wick, 1))
        change = [{"line_id": order.order_line[0].id, "quantity": 12}]
        self.assert_as_by_hand(
            lambda: self.retyped(order, {"client_order_ref": "B-7"}, {0: {"product_uom_qty": 12}}),
            lambda: self.at_once(REVISE, order_id=order.id, change=change, client_order_ref="B-7"),
        )

    def test_a_line_more_and_a_line_less(self):
        order = self.draft(self.customer, (self.lantern, 2), (self.wick, 1))
        change = {"add": [{"product": "Basmati", "quantity": 3}], "remove": order.order_line[1].ids}

        def by_hand():
            with self.form(order) as form:
                form.order_line.remove(1)
                with form.order_line.new() as line:
                    line.product_id, line.product_uom_qty = self.rice, 3
            return order

        self.assert_as_by_hand(by_hand, lambda: self.at_once(REVISE, order_id=order.id, **change))

    def test_an_approved_change_to_a_colleagues_draft(self):
        order = self.quotation(self.customer, (self.lantern, 2))
        change = [{"product": "Storm Lantern", "quantity": 5}]
        self.assert_as_by_hand(
            lambda: self.retyped(order, lines={0: {"product_uom_qty": 5}}),
            lambda: self.approved(REVISE, order_id=order.id, change=change) and order,
        )

    def test_a_late_reference_on_a_confirmed_order(self):
        order = self.quotation(self.customer, (self.kit, 1))
        order.action_confirm()
        self.assert_as_by_hand(
            lambda: self.retyped(order, {"client_order_ref": "B-8"}),
            lambda: self.changed(order, client_order_ref="B-8"),
        )

    def test_a_job_title_a_note_and_a_reminder(self):
        person = {"name": "Ida Holm", "parent_id": self.customer.id}
        contact = self.env["res.partner"].create(person)
        self.assert_as_by_hand(
            lambda: self.retyped(contact, {"function": "Buyer"}),
            lambda: self.changed(contact, function="Buyer"),
        )
        about = {"model": "res.partner", "id": contact.id}
        self.write("odoo_log_note", **about, text="She called")
        self.write("odoo_schedule_activity", **about, summary="Call back", due="2040-01-01")
        self.assertEqual(contact.activity_ids.user_id, self.operator)
        messages = str(self.call(self.key, "odoo_read_messages", **about))
        self.assertRegex(messages, "She called.*Buyer")

    def test_questions_on_a_customer_an_order_and_stock(self):
        order = self.quotation(self.customer, (self.lantern, 2), (self.kit, 1))
        order.action_confirm()
        found = self.call(self.key, "odoo_get_sale_order", number=order.name)
        self.assertEqual(found["order"]["amount_total"], order.amount_total)
        whole = self.call(self.key, "odoo_get_partner", name="Hafen Lampen")
        self.assertEqual([row["id"] for row in whole["orders"]], order.ids)
        [product] = self.call(self.key, "odoo_search_product", query="Storm Lantern")["products"]
        self.assertEqual([row["forecast"] for row in product["stock"]], [-3])


class TestBuyer(CompatCase):
    role, groups = "buyer", ("purchase.group_purchase_user",)

    def request(self, count):
        lines = [{"product_id": self.lantern.id, "quantity": count}]
        return self.at_once("odoo_create_rfq_draft", PURCHASE, vendor="Messing Werke", lines=lines)

    def test_a_request_at_the_vendors_price_with_its_cost_centre(self):
        line = {"product_id": self.lantern, "product_qty": 20}
        order = self.assert_as_by_hand(
            lambda: self.typed(PURCHASE, {"partner_id": self.vendor}, line),
            lambda: self.request(20),
        )
        self.assertEqual((order.amount_untaxed, order.x_cost_centre), (760, "CC-trade"))
        self.assertIn(self.env.ref("base.partner_admin"), order.message_partner_ids)

    def test_a_larger_quantity_reaches_the_better_price(self):
        order, change = self.request(5), [{"product": "Storm Lantern", "quantity": 25}]
        self.assert_as_by_hand(
            lambda: self.retyped(order, lines={0: {"product_qty": 25}}),
            lambda: self.at_once(
                "odoo_update_rfq_draft", PURCHASE, order_id=order.id, change=change
            ),
        )
        self.assertEqual(order.order_line.price_unit, 38)

    def test_questions_on_prices_and_what_is_on_order(self):
        line = {"product_id": self.lantern, "product_qty": 4}
        order = self.typed(PURCHASE, {"partner_id": self.vendor}, line)
        order.button_confirm()
        found = self.call(self.key, "odoo_search_purchase_order", state="on_order")
        self.assertEqual([row["id"] for row in found["orders"]], order.ids)
        offers = self.call(self.key, "odoo_vendor_prices", product="Storm Lantern", quantity=20)
        self.assertEqual([offer["price"] for offer in offers["offers"]], [38])


class TestCrm(CompatCase):
    role = "crm"

    def deal(self):
        values = {"name": "Pier lighting", "partner_id": self.customer, "expected_revenue": 8000}
        deals = self.env["crm.lead"].with_context(default_type="opportunity")
        return self.typed(deals, values)

    def test_a_deal_for_a_customer(self):
        def by_agent():
            request = {"name": "Pier lighting", "customer": "Hafen", "expected_revenue": 8000}
            return self.env["crm.lead"].browse(
                self.write("odoo_create_lead", **request)["lead"]["id"]
            )

        self.assertEqual(self.assert_as_by_hand(self.deal, by_agent).priority, "3")
        self.assertIn("8000", str(self.call(self.key, "odoo_pipeline", mine=True)))

    def test_moving_winning_and_losing(self):
        stage = self.env.ref("crm.stage_lead2")
        for action, arguments, click in (
            ("move", {"stage": stage.name}, lambda deal: deal.write({"stage_id": stage.id})),
            ("won", {}, lambda deal: deal.action_set_won()),
            ("lost", {}, lambda deal: deal.action_set_lost()),
        ):
            deal = self.deal()
            step = {"model": deal._name, "id": deal.id, "action": action, "arguments": arguments}
            with self.subTest(action):
                self.assert_as_by_hand(
                    lambda: [click(deal.with_user(self.operator)), deal][1],  # noqa: B023
                    lambda: self.approved("erp_propose_action", **step),  # noqa: B023
                )


class TestEmployee(CompatCase):
    role, groups = "employee", ("hr_timesheet.group_hr_timesheet_user",)

    def test_hours_an_expense_and_a_to_do(self):
        employee = self.env["hr.employee"].create({"name": "Ida", "user_id": self.operator.id})
        project = self.env["project.project"].create({"name": "House"})

        def own(model, **values):
            reply = self.write("erp_propose_create", model=model, values=values)
            self.approve(reply["proposal_id"], self.operator)
            return self.env[model].search([("employee_id", "=", employee.id)])

        hours = own("account.analytic.line", name="Paint", project_id=project.id, unit_amount=2)
        self.assertEqual((hours.unit_amount, hours.user_id), (2, self.operator))
        meal = self.env.ref("hr_expense.expense_product_meal")
        expense = own("hr.expense", name="Lunch", product_id=meal.id, total_amount_currency=12)
        self.assertEqual((expense.state, expense.total_amount), ("draft", 12))
        todo = self.customer.activity_schedule(
            "mail.mail_activity_data_todo", user_id=self.operator.id
        )
        self.write("odoo_update_activity", activity_ids=todo.ids, done=True)
        self.assertNotIn(todo, self.customer.activity_ids)


class TestFinance(CompatCase):
    role, groups = "finance", ("account.group_account_manager", *SELLER)

    def test_the_margin_of_an_order(self):
        order = self.quotation(self.customer, (self.lantern, 2))
        order.action_confirm()
        question = {"domain": [["partner_id", "=", self.customer.id]], "measures": ["margin:sum"]}
        [group] = self.call(self.key, "erp_aggregate", model="sale.report", **question)["groups"]
        self.assertEqual(group["margin:sum"], order.margin)


class TestProjects(CompatCase):
    role, groups = "projects", ("project.group_project_user",)

    def setUp(self):
        super().setUp()
        stages = [Command.create({"name": name}) for name in ("Plan", "Build")]
        values = {"name": "Showroom", "type_ids": stages, "partner_id": self.customer.id}
        self.project = self.env["project.project"].create(values)
        self.task()  # A person's first task gives them their own stages.

    def task(self):
        return self.typed("project.task", {"name": "Paint the hall", "project_id": self.project})

    def test_a_new_task(self):
        values = {"name": "Paint the hall", "project_id": self.project.id}
        self.assert_as_by_hand(self.task, lambda: self.created("project.task", **values))

    def test_a_task_is_renamed_and_finished(self):
        task = self.task()
        self.assert_as_by_hand(
            lambda: self.retyped(task, {"name": "Paint it blue"}),
            lambda: self.changed(task, name="Paint it blue"),
        )
        self.assert_as_by_hand(
            lambda: self.retyped(task, {"state": "1_done"}),
            lambda: self.approved(
                "erp_propose_action", model=task._name, id=task.id, action="done"
            ),
        )


class TestSteward(CompatCase):
    role, groups = "steward", ("base.group_user", SELLER[1])

    def test_a_new_company(self):
        values, germany = {"name": "Tide Cafe", "city": "Kiel"}, self.env.ref("base.de")
        typed = {"company_type": "company", **values, "country_id": germany}
        self.assert_as_by_hand(
            lambda: self.typed("res.partner", typed),
            lambda: self.created("res.partner", **values, is_company=True, country_id=germany.id),
        )

    def test_a_new_person_at_a_company(self):
        names = {"firstname": "Jo", "lastname": "Park"}
        typed = {"company_type": "person", **names, "parent_id": self.customer}
        person = self.assert_as_by_hand(
            lambda: self.typed("res.partner", typed),
            lambda: self.created("res.partner", name="Jo Park", parent_id=self.customer.id),
        )
        self.assertEqual(person.city, "Hamburg")

    def test_a_move_and_a_phone_number_as_people_type_it(self):
        values = {"street": "Kai 9", "phone": "040 1234567"}
        self.assert_as_by_hand(
            lambda: self.retyped(self.customer, values),
            lambda: self.changed(self.customer, **values),
        )


class TestWarehouse(CompatCase):
    role, groups = "warehouse", ("stock.group_stock_user",)

    def setUp(self):
        super().setUp()
        line = Command.create({"product_id": self.kit.id, "product_uom_qty": 2})
        values = {"partner_id": self.customer.id, "commitment_date": "2020-01-06 12:00:00"}
        order = self.env["sale.order"].create({**values, "order_line": [line]})
        order.action_confirm()
        self.delivery = order.picking_ids

    def test_questions_on_what_is_late_and_short(self):
        late = self.call(self.key, "odoo_search_transfer", direction="outgoing", late=True)
        self.assertEqual([row["id"] for row in late["transfers"]], self.delivery.ids)
        short = self.call(self.key, "odoo_stock_outlook", short_only=True)["products"]
        self.assertEqual({row["name"]: row["shortfall"] for row in short}["Storm Lantern"], 2)

    def test_a_tracking_number(self):
        self.assert_as_by_hand(
            lambda: self.retyped(self.delivery, {"carrier_tracking_ref": "JJD0099"}),
            lambda: self.changed(self.delivery, carrier_tracking_ref="JJD0099"),
        )


class TestReceivables(CompatCase):
    role, groups = "receivables", ("account.group_account_invoice",)

    def test_who_is_late_and_a_note_on_the_invoice(self):
        line = Command.create({"product_id": self.lantern.id, "price_unit": 100})
        values = {"move_type": "out_invoice", "partner_id": self.customer.id}
        dated = {"invoice_date": "2024-01-08", "invoice_date_due": "2024-01-08"}
        invoice = self.env["account.move"].create({**values, **dated, "invoice_line_ids": [line]})
        invoice.action_post()
        [owed] = self.call(self.key, "odoo_receivables", customer="Hafen Lampen")["customers"]
        self.assertEqual((owed["due"], owed["overdue"]), (119, 119))
        found = self.call(self.key, "odoo_get_invoice", number=invoice.name)
        self.assertEqual(found["invoice"]["amount_total"], 119)
        self.write("odoo_log_note", model=invoice._name, id=invoice.id, text="Pays on Friday")
        self.assertIn("Pays on Friday", invoice.message_ids[0].body)


class TestAnalyst(CompatCase):
    role = "analyst"

    def test_totals_by_customer_and_by_status(self):
        self.quotation(self.trader, (self.lantern, 1))
        self.quotation(self.customer, (self.lantern, 2), (self.kit, 1)).action_confirm()
        [group] = self.call(self.key, "odoo_sales_summary", group_by=["customer"])["groups"]
        self.assertEqual(group["amount_untaxed"], 310)
        states = self.call(self.key, "erp_aggregate", model="sale.order", group_by=["state"])
        self.assertEqual([row["count"] for row in states["groups"]], [1, 1])
