"""A record that Odoo made from a mail holds its sender's address in fields of other names."""

import json

from .common import BusinessCase

SENDER = "zebedee.quill@example.org"
MAIL = f"""From: {SENDER}
To: sales@example.com
Subject: Harbour lights for {SENDER}
Message-Id: <%s@example.org>
Content-Type: text/plain

Ten lanterns, PO 4500012345. Write to {SENDER} or ring +44 20 7946 0958.
"""


class TestRecordsFromMail(BusinessCase):
    def receive(self, model):
        thread = self.env["mail.thread"]
        return self.env[model].browse(thread.message_process(model, MAIL % model))

    def test_a_lead_is_found_by_its_words_and_its_sender_is_neither_shown_nor_spelt_out(self):
        lead, key = self.receive("crm.lead"), self.role_key("crm")
        lead.write({"contact_name": SENDER, "partner_name": SENDER})
        [row] = self.call(key, "odoo_search_lead", query="harbour lights")["leads"]
        self.assertEqual((row["id"], row["contact_name"]), (lead.id, "***"))
        self.assertNotIn("ebedee", json.dumps(row))
        for query in ("zebedee", "harbour quill"):
            self.assertEqual(self.call(key, "odoo_search_lead", query=query)["leads"], [])
        for name in ("name", "contact_name"):
            reader = self.make_key(models={"crm.lead": {"read": [name]}})
            for condition in ([name, "ilike", "zebed"], [name, "=", SENDER]):
                reply = self.call(reader, "erp_search_read", model="crm.lead", domain=[condition])
                self.assertEqual(reply["records"], [])

    def test_a_tasks_title_and_description_are_masked_and_keep_their_figures(self):
        project = self.env["project.project"].create({"name": "Fit-out"})
        mail = self.receive("crm.lead").message_ids.filtered("body")[-1]
        values = {"name": mail.subject, "description": mail.body, "project_id": project.id}
        task = self.env["project.task"].create(values)
        key, own = self.role_key("projects"), [["id", "=", task.id]]
        [row] = self.call(key, "erp_search_read", model="project.task", domain=own)["records"]
        self.assertRegex(row["name"], r"^Harbour lights for (z\*{3}@example.org|\*{3})$")
        self.assertEqual(
            row["description"],
            "Ten lanterns, PO 4500012345. Write to z***@example.org or ring ***0958.",
        )

    def test_where_contacts_phones_are_readable_only_a_leads_own_text_is_masked(self):
        rules = {
            "res.partner": {"read": ["name", "phone"], "chatter": ["read"]},
            "crm.lead": {"chatter": ["read"]},
        }
        key = self.make_key(tools=["odoo_search_lead", "odoo_read_messages"], models=rules)
        lead = self.env["crm.lead"].create({"name": "Deal"})
        for record, shown in ((self.customer, "Tel 736 2041"), (lead, "Tel ***2041")):
            record.message_post(body="Tel 736 2041")
            reply = self.call(key, "odoo_read_messages", model=record._name, id=record.id, limit=1)
            self.assertEqual(reply["messages"][0]["text"], shown)
