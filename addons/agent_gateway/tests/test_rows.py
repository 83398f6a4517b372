"""A list of changes as a table: its problems, approving some rows, and undoing some."""

import itertools
import json

from lxml import html
from odoo.exceptions import UserError

from .common import ProposalCase

_serial = itertools.count(1)


class ListCase(ProposalCase):
    RULE = {
        "read": ["name", "phone", "function", "street", "parent_id", "comment"],
        "write": ["phone", "function", "street", "parent_id", "comment"],
        "create": ["name", "is_company", "parent_id"],
    }
    TOOLS = ["erp_propose_changes", "erp_propose_write", "erp_proposal_status", "erp_commit"]

    @classmethod
    def make_writer(cls, **policy):
        return super().make_writer(**{"tools": cls.TOOLS, **policy})

    def people(self, count, **values):
        return self.partner.create([{"name": f"Person {n}", **values} for n in range(count)])

    def propose_steps(self, steps, key=None):
        request = {"changes": steps, "idempotency_key": f"list-{next(_serial)}"}
        reply = self.call(key or self.key, "erp_propose_changes", **request)
        return self.env["agent.proposal"].browse(reply["proposal_id"])

    def propose_each(self, people, name, values, key=None):
        return self.propose_steps(
            [self.write(one, **{name: value}) for one, value in zip(people, values, strict=True)],
            key,
        )

    def write(self, record, **values):
        return {"op": "write", "model": record._name, "id": record.id, "values": values}

    def tick(self, proposal, rows):
        """Approve these rows, and return what the approver is told."""
        with self.signed_in(self.approver) as env:
            own = proposal.with_env(env).with_context(ticked_rows={str(proposal.id): rows})
            return own.approve(proposal.digest)["params"]["message"]

    def page(self, proposal):
        with self.signed_in(self.approver) as env:
            return html.fromstring(proposal.with_env(env).review)

    def problems(self, proposal):
        """The text of each row that has a problem, by its number. They come first."""
        rows = self.page(proposal).xpath("//table/tbody/tr")
        flagged = [row for row in rows if "o_agent_problem" in row.classes]
        self.assertEqual(flagged, rows[: len(flagged)])
        return {int(row.findtext("td/label/small")): row.text_content() for row in flagged}

    def status(self, proposal, key=None):
        reply = self.call(key or self.key, "erp_proposal_status", proposal_id=proposal.id)
        return reply["proposals"][0]


class TestTable(ListCase):
    def test_odd_phone_numbers_come_first_and_say_why(self):
        people, numbers = self.people(30), [f"+1 555 020 {3000 + n}" for n in range(30)]
        people[25].country_id = self.env.ref("base.fr")
        numbers[6], numbers[25] = "+44 20 7946 0000", "+33 1 99 00 12 34"
        numbers[19] = "+1 (555) 020-3011"
        numbers[22], numbers[23], numbers[28] = "+1 555 020 302", None, self.partner.phone
        found = self.problems(self.propose_each(people, "phone", numbers))
        expected = {
            7: "another country",
            12: "as in row 20",
            20: "as in row 12",
            23: "unlike",
            24: "unlike",
            29: "Ada Buyer has this",
        }
        self.assertEqual(found.keys(), expected.keys())
        for row, words in expected.items():
            self.assertIn(words, found[row])

    def test_one_title_for_all_is_no_problem_and_another_among_them_is(self):
        titles = ["Buyer"] * 12
        titles[8] = "Owner"
        proposal = self.propose_each(self.people(12), "function", titles)
        self.assertEqual(list(self.problems(proposal)), [9])

    def test_a_new_record_that_exists_is_named_on_its_row(self):
        new = [
            {"op": "create", "model": "res.partner", "values": {"name": n}}
            for n in ("Quil Zed", "ada buyer")
        ]
        found = self.problems(self.propose_steps(new))
        self.assertEqual(list(found), [2])
        self.assertIn("duplicate of Ada Buyer", found[2])

    def test_the_page_of_a_long_list_takes_no_more_queries_than_that_of_a_short_one(self):
        def queries(count):
            people = self.people(count)
            proposal = self.propose_each(people, "phone", [f"+1 555 03{p.id:05}" for p in people])
            self.page(proposal)
            with self.signed_in(self.approver) as env:
                before = self.cr.sql_log_count
                proposal.with_env(env).read(["review", "title", "obstacle", "can_be_undone"])
                return self.cr.sql_log_count - before

        short = queries(8)
        self.assertLessEqual(queries(40), short)

    def test_the_reply_to_a_long_list_is_brief_and_its_status_has_the_rest(self):
        people = self.people(60)
        steps = [self.write(one, function="x" * 700) for one in people]
        reply = self.call(self.key, "erp_propose_changes", changes=steps)
        self.assertLessEqual(len(json.dumps(reply)), 4000)
        seen, page = list(reply["diff"]), reply
        while "next_step" in page:
            asked = {"proposal_id": reply["proposal_id"], "from_step": page["next_step"]}
            [page] = self.call(self.key, "erp_proposal_status", **asked)["proposals"]
            seen += page["diff"]
        self.assertEqual([(e["step"], e["id"]) for e in seen], list(enumerate(people.ids, 1)))


class TestSomeRows(ListCase):
    def setUp(self):
        super().setUp()
        self.three = self.people(3, function="Clerk")

    def proposed(self, key=None):
        return self.propose_each(self.three, "function", "ABC", key)

    def test_exactly_the_ticked_rows_are_applied_and_the_agent_is_told_of_the_others(self):
        proposal = self.proposed()
        signed = proposal.plan, proposal.payload, proposal.digest
        self.assertIn("row 2", self.tick(proposal, [1, 3]))
        self.assertEqual(self.three.mapped("function"), ["A", "Clerk", "C"])
        self.assertEqual((proposal.plan, proposal.payload, proposal.digest), signed)
        told, ids = self.status(proposal), self.three.ids
        self.assertEqual((told["status"], told["written"]), ("committed", [ids[0], ids[2]]))
        self.assertEqual([(e["step"], e["id"]) for e in told["diff"]], [(1, ids[0]), (3, ids[2])])
        self.assertEqual([(e["step"], e["id"]) for e in told["left_out"]], [(2, ids[1])])
        self.assertRegex(self.page(proposal).text_content(), r"Person 1\s+Left out")
        [decision] = self.entries(self.agent, event="decision")
        self.assertEqual(decision.summary, "Steps left out: 2")

    def test_one_value_for_several_records_is_a_list_too(self):
        proposal = self.propose(records=self.three, function="Boss")
        self.tick(proposal, [2])
        self.assertEqual(self.three.mapped("function"), ["Clerk", "Boss", "Clerk"])

    def test_a_forged_choice_of_rows_is_refused(self):
        proposal = self.proposed()
        for rows in ([], [0], [4], [-1], ["1"], [True], [1.0], [[1]], "12", None, {"1": 1}):
            with self.subTest(rows), self.assertRaises(UserError):
                self.tick(proposal, rows)
        self.assertEqual(
            (proposal.state, set(self.three.mapped("function"))), ("pending", {"Clerk"})
        )

    def test_the_agent_commits_what_was_ticked_and_nothing_that_was_put_in_its_place(self):
        key = self.make_writer(approval={"apply": "on_commit"})
        proposal = self.proposed(key)
        self.tick(proposal, [2])
        true = {"taken": proposal.taken, "taken_digest": proposal.taken_digest}
        self.tamper(proposal, taken=None, taken_digest=None)
        self.refusal("approval_invalid", key, "erp_commit", proposal_id=proposal.id)
        self.tamper(proposal, **true)
        reply = self.call(key, "erp_commit", proposal_id=proposal.id)
        self.assertEqual([one["step"] for one in reply["left_out"]], [1, 3])
        self.assertEqual(self.three.mapped("function"), ["Clerk", "B", "Clerk"])

        proposal = self.propose_each(self.three, "function", "XYZ", key)
        self.tick(proposal, [1])
        self.tamper(proposal, taken=proposal.taken.replace(json.dumps("X"), json.dumps("Q")))
        self.refusal("approval_invalid", key, "erp_commit", proposal_id=proposal.id)
        self.assertEqual(self.three[0].function, "Clerk")

    def test_steps_that_refer_to_each_other_go_together(self):
        new = {"op": "create", "model": "res.partner"}
        steps = [
            {**new, "ref": "a", "values": {"name": "Alder Works", "is_company": True}},
            {**new, "ref": "b", "values": {"name": "Birch Yard", "is_company": True}},
            self.write(self.three[0], parent_id={"ref": "a"}),
            {**new, "values": {"name": "Kim Oak", "parent_id": {"ref": "b"}}},
        ]
        proposal = self.propose_steps(steps)
        for rows, missing in (([3], "1"), ([2], "4")):
            with self.assertRaisesRegex(UserError, f"Also tick: {missing}"):
                self.tick(proposal, rows)
        self.tick(proposal, [2, 4])
        company, contact = self.partner.browse(self.status(proposal)["written"])
        self.assertEqual((company.name, contact.parent_id), ("Birch Yard", company))
        self.assertFalse(self.three[0].parent_id)
        self.assertFalse(self.partner.search([("name", "=", "Alder Works")]))

    def test_a_later_edit_holds_up_only_its_own_row(self):
        proposal = self.proposed()
        self.three[1].function = "Owner"
        self.three[2].active = False
        self.assertEqual(list(self.problems(proposal)), [2, 3])
        self.assertEqual(self.page(proposal).xpath("//input[@disabled]/@data-row"), ["2", "3"])
        self.assertIn("made: 2.", self.tick(proposal, [1, 2]))
        self.assertEqual((proposal.state, self.three[0].function), ("pending", "Clerk"))
        self.tick(proposal, [1])
        self.assertEqual(self.three.mapped("function"), ["A", "Owner", "Clerk"])
        self.assertIn("changed", self.status(proposal)["left_out"][0]["why"])

    def test_rows_that_would_do_more_by_themselves_than_was_shown_are_not_applied(self):
        self.partner.write({"is_company": True, "street": "1 Old Road"})
        child = self.partner.create({"name": "Kid", "parent_id": self.partner.id})
        steps = [self.write(child, parent_id=None), self.write(self.partner, street="2 New Road")]
        proposal = self.propose_steps(steps)
        self.assertIn("does not show", self.tick(proposal, [2]))
        self.assertEqual((proposal.state, child.street), ("pending", "1 Old Road"))

    def test_after_a_pause_the_whole_list_waits_again(self):
        proposal = self.proposed()
        self.agent.paused = True
        self.tick(proposal, [1])
        self.agent.paused = False
        self.approve(proposal.id, self.approver)
        self.assertEqual(self.three.mapped("function"), ["A", "B", "C"])

    def undo(self, proposal):
        with self.signed_in(self.approver) as env:
            return proposal.browse(proposal.with_env(env).action_undo()["res_id"])

    def test_undo_takes_back_the_rows_that_it_can_and_names_the_others(self):
        new = {"op": "create", "model": "res.partner", "values": {"name": "Nia New"}}
        proposal = self.propose_steps([new, *(self.write(p, function="Boss") for p in self.three)])
        self.assertIn("cannot be undone: 1.", self.page(proposal).text_content())
        self.tick(proposal, [1, 2, 3, 4])
        self.three[1].function = "Owner"
        undo = self.undo(proposal)
        [box] = self.page(undo).find_class("o_agent_not_undone")
        self.assertRegex(
            box.text_content(), "(?s)Row 1, .*Nia New.*Row 3, Person 1: It has changed"
        )
        self.approve(undo.id, self.approver)
        self.assertEqual(self.three.mapped("function"), ["Clerk", "Owner", "Clerk"])
        told = self.status(proposal)
        self.assertEqual((told["status"], told["undone_steps"]), ("committed", [2, 4]))

    def test_rows_are_undone_one_by_one_with_their_own_copies(self):
        firms = self.people(2, is_company=True, street="1 Old Road")
        kids = self.partner.create([{"name": "Kid", "parent_id": firm.id} for firm in firms])
        proposal = self.approve(self.propose(records=firms, street="2 New").id, self.approver)
        self.tick(self.undo(proposal), [2, 4])
        self.assertEqual((firms | kids).mapped("street"), ["2 New", "1 Old Road"] * 2)
        self.assertEqual(proposal.state, "committed")
        self.approve(self.undo(proposal).id, self.approver)
        self.assertEqual((firms | kids).mapped("street"), ["1 Old Road"] * 4)
        self.assertEqual(proposal.state, "undone")
