"""An employee's own to-dos, meetings and leave, and the roles that cover a job."""

from .common import BusinessCase

UPDATE = "odoo_update_activity"


class TestEmployee(BusinessCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.me, cls.other = cls.make_user("base.group_user"), cls.make_user("base.group_user")
        cls.mine, cls.theirs = cls.env["hr.employee"].create(
            [{"name": user.name, "user_id": user.id} for user in (cls.me, cls.other)]
        )
        cls.key = cls.role_key("employee", operator=cls.me, tried=False)

    def todo(self, user):
        return self.customer.activity_schedule(
            "mail.mail_activity_data_todo", summary="Ring", user_id=user.id
        )

    def test_only_ones_own_to_dos_are_moved_and_ticked_off(self):
        own, others = self.todo(self.me), self.todo(self.other)
        both = {"activity_ids": (own | others).ids, "done": True, "idempotency_key": "both"}
        self.refusal("not_found", self.key, UPDATE, **both)
        self.assertEqual(self.customer.activity_ids, own | others)
        moved = self.call(
            self.key, UPDATE, activity_ids=own.ids, due="2099-01-02", idempotency_key="a"
        )
        self.assertEqual(
            [moved["activities"][0]["due"], str(own.date_deadline)], ["2099-01-02"] * 2
        )
        request = {"activity_ids": own.ids, "done": True, "feedback": "<i>Rang</i>"}
        done = self.call(self.key, UPDATE, **request, idempotency_key="b")
        self.assertEqual(done["activities"], [{"id": own.id, "done": True}])
        self.assertEqual(self.customer.activity_ids, others)
        self.assertIn("not verified: &lt;i&gt;Rang", self.customer.message_ids[0].body)

    def test_a_meeting_is_the_operators_and_its_invitation_is_shown(self):
        times = {"start": "2099-01-05 10:00:00", "stop": "2099-01-05 11:00:00"}
        self.env["calendar.event"].with_user(self.other).create({"name": "Not mine", **times})
        proposal = self.create(
            self.key, "calendar.event", name="Visit", **times, partner_ids=self.customer.ids
        )
        self.assertIn("a@example.com", proposal.with_user(self.me).review)
        self.approve(proposal.id, self.me)
        [row] = self.call(self.key, "erp_search_read", model="calendar.event")["records"]
        meeting = self.env["calendar.event"].browse(row["id"])
        self.assertEqual((meeting.name, meeting.user_id), ("Visit", self.me))
        self.assertEqual(meeting.partner_ids, self.customer | self.me.partner_id)

    def test_leave_is_asked_for_and_still_needs_odoos_approval(self):
        kinds = self.env["hr.leave.type"]
        free = "no" if kinds._fields["requires_allocation"].type == "selection" else False
        kind = kinds.create(
            {"name": "Rest", "requires_allocation": free, "leave_validation_type": "hr"}
        )
        days = {"request_date_from": "2099-01-05", "request_date_to": "2099-01-06"}
        proposal = self.create(self.key, "hr.leave", holiday_status_id=kind.id, **days)
        self.approve(proposal.id, self.me)
        leave = self.env["hr.leave"].search([("holiday_status_id", "=", kind.id)])
        self.assertRecordValues(leave, [{"employee_id": self.mine.id, "state": "confirm"}])
        request = {"model": "hr.leave", "idempotency_key": "other"}
        values = {"holiday_status_id": kind.id, **days, "employee_id": self.theirs.id}
        self.refusal("policy_denied", self.key, "erp_propose_create", **request, values=values)
        manager = self.agent_of(self.key)._issue_key(None, self.approver)
        found = self.call(manager, "erp_search_read", model="hr.leave")
        self.assertEqual(found["records"], [], "Not even one who may see everyone's.")


class TestJobs(BusinessCase):
    def changes(self, key, *steps):
        reply = self.call(
            key, "erp_propose_changes", changes=steps, idempotency_key=str(steps)[:99]
        )
        proposal = self.approve(reply["proposal_id"], self.approver)
        self.assertEqual((proposal.state, proposal.failure), ("committed", False))

    def test_crm_imports_leads_with_tags_and_owners_and_moves_deals_in_one_list(self):
        seller = self.make_user("sales_team.group_sale_salesman")
        key, leads = self.role_key("crm", operator=self.approver, tried=False), self.env["crm.lead"]
        deal = leads.create({"name": "Old deal", "type": "opportunity"})
        values = {"user_id": seller.id, "tag_ids": [{"ref": "fair"}], "email_from": "k@example.com"}
        self.changes(
            key,
            {"op": "create", "model": "crm.tag", "ref": "fair", "values": {"name": "Fair 2099"}},
            {"op": "create", "model": "crm.lead", "values": {"name": "From the fair", **values}},
            {"op": "action", "model": "crm.lead", "id": deal.id, "action": "won"},
        )
        new = leads.search([("name", "=", "From the fair")])
        self.assertEqual(
            (new.user_id, new.tag_ids.name, deal.probability), (seller, "Fair 2099", 100)
        )
        step = {"op": "action", "model": "crm.lead", "id": deal.id, "action": "delete"}
        self.refusal("policy_denied", key, "erp_propose_changes", changes=[step])

    def test_the_steward_keeps_tags_notes_tax_ids_and_terms(self):
        key = self.role_key("steward", operator=self.approver, tried=False)
        found = self.call(key, "erp_search_read", model="account.payment.term", limit=1)
        tag = self.env["res.partner.category"].create({"name": "Key account"})
        values = {
            "category_id": {"add": tag.ids},
            "comment": {"append": "Ring first"},
            "vat": "BE0477472701",
            "property_payment_term_id": found["records"][0]["id"],
        }
        self.changes(
            key, {"op": "write", "model": "res.partner", "id": self.customer.id, "values": values}
        )
        self.assertEqual((self.customer.category_id, self.customer.vat), (tag, "BE0477472701"))
        self.assertEqual(
            self.customer.property_payment_term_id.id, values["property_payment_term_id"]
        )

    def test_finance_reads_the_books_and_writes_nothing(self):
        accountant = self.make_user("account.group_account_manager", "stock.group_stock_manager")
        key = self.role_key("finance", operator=accountant, tried=False)
        self.make_invoice(self.customer).copy()
        self.customer.credit_limit = 500
        domain = [
            ["account_id.account_type", "=", "income"],
            ["partner_id", "=", self.customer.id],
        ]
        reply = self.call(
            key, "erp_aggregate", model="account.move.line", domain=domain, measures=["balance:sum"]
        )
        self.assertEqual(
            sorted((one["parent_state"], one["balance:sum"]) for one in reply["groups"]),
            [("draft", -100), ("posted", -100)],
        )
        own = [["id", "=", self.customer.id]]
        [row] = self.call(key, "erp_search_read", model="res.partner", domain=own)["records"]
        self.assertEqual(row["credit_limit"], 500)
        self.assertTrue(all(t["annotations"]["readOnlyHint"] for t in self.tools(key).values()))
