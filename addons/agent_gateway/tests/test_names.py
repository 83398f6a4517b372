"""A record or a colleague given by name, where a tool would else need a search first."""

from .common import ProposalCase

NOTE, REMIND, READ = "odoo_log_note", "odoo_schedule_activity", "odoo_read_messages"
WRITE = "erp_propose_write"


class TestNames(ProposalCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.approver.name = "Wilma Okonkwo"
        cls.key = cls.naming()

    @classmethod
    def naming(cls, **rule):
        rule = {**cls.RULE, "chatter": ["read", "note", "activity"], **rule}
        return cls.make_key(mode="read-write", models={"res.partner": rule})

    def requests(self, name):
        on = {"model": "res.partner", "name": name}
        reminder = {"summary": "Call", "due": "2099-01-05", "user": "okonkwo"}
        return {
            READ: on,
            NOTE: {**on, "text": "She rang", "idempotency_key": "note"},
            REMIND: {**on, **reminder, "idempotency_key": "reminder"},
            WRITE: {**on, "values": {"function": "Director"}},
        }

    def counts(self):
        models = ("mail.message", "mail.activity", "agent.proposal")
        return [self.env[model].search_count([]) for model in models]

    def refusals(self, code, name, key=None):
        before, requests = self.counts(), self.requests(name)
        found = [self.refusal(code, key or self.key, tool, **requests[tool]) for tool in requests]
        self.assertEqual(self.counts(), before)
        return found

    def test_each_tool_reaches_the_record_in_one_call(self):
        requests = self.requests("buyer, ada")
        replies = {tool: self.call(self.key, tool, **requests[tool]) for tool in requests}
        self.assertIn("She rang", self.partner.message_ids[0].body)
        self.assertEqual(self.partner.activity_ids.user_id, self.approver)
        self.assertIn(
            "She rang", self.call(self.key, READ, **requests[READ])["messages"][0]["text"]
        )
        self.approve(replies[WRITE]["proposal_id"], self.approver)
        self.assertEqual(self.partner.function, "Director")

    def test_two_of_one_name_are_told_apart_and_neither_is_written(self):
        self.partner.create({"name": "Ada Buyer", "city": "Lyon"})
        for refusal in self.refusals("ambiguous", "Ada Buyer"):
            self.assertEqual({row["city"] for row in refusal["candidates"]}, {None, "Lyon"})

    def test_a_slip_is_offered_and_not_taken(self):
        for refusal in self.refusals("not_found", "Ada Buyre"):
            self.assertEqual(refusal["did_you_mean"][0]["id"], self.partner.id)

    def test_a_record_out_of_scope_is_answered_as_one_that_does_not_exist(self):
        absent = [one["message"] for one in self.refusals("not_found", "Zebulon Quince")]
        self.partner.create({"name": "Zebulon Quince", "city": "Forbidden City"})
        hidden = self.refusals("not_found", "Zebulon Quince")
        self.assertEqual([one["message"] for one in hidden], absent)
        self.assertFalse(any("did_you_mean" in one for one in hidden))

    def test_a_masked_name_finds_nothing(self):
        self.refusals("policy_denied", "Ada Buyer", self.naming(mask={"name": "hash"}))

    def test_an_id_and_a_name_that_disagree_are_refused(self):
        other, before = self.partner.create({"name": "Bo Seller"}), self.counts()
        requests = self.requests("Ada Buyer")
        self.refusal("invalid_arguments", self.key, NOTE, **requests[NOTE], id=other.id)
        self.refusal("invalid_arguments", self.key, WRITE, **requests[WRITE], ids=other.ids)
        self.assertEqual(self.counts()[1:], before[1:])
        self.assertNotIn("She rang", "".join((other | self.partner).message_ids.mapped("body")))
