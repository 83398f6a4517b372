"""Importing and exporting policy files."""

import base64
import codecs

from odoo.addons.agent_gateway.kernel.policy import files
from odoo.exceptions import AccessError, UserError

from .common import GatewayCase

FILE = """\
version: 1
defaults:
  max_records: 40
  quota: {calls_per_minute: 60, writes_per_day: 10}
deny:
  models: ["account.*"]
agents:
  support:
    deny: {models: ["hr.*"]}
    timezone: Europe/Oslo
    models:
      res.partner:
        domain: [[country_code, in, [NO, ES]], [zip, "!=", 0150], [color, ">=", 0]]
        read: [name, email, city]
        mask: {email: hash}
  steward:
    mode: read-write
    max_records: 5
    quota: {writes_per_day: 3, tools: {erp_commit: 2}}
    approval: {apply: on_commit}
    models:
      res.partner: {read: [name], write: [website]}
approval: {ttl_seconds: 3600, secret_env: SECRET}
audit: {path: audit.jsonl}
"""


class TestPolicyFiles(GatewayCase):
    def load(self, text, **options):
        data = text.encode() if isinstance(text, str) else text
        return files.load(self.env["agent.agent"], data, **options)

    def agent(self, name):
        return self.env["agent.agent"]._named(name)

    def problem(self, text):
        with self.assertRaises(UserError) as caught:
            self.load(text)
        self.assertFalse(self.agent("support") | self.agent("steward"))
        return str(caught.exception)

    def test_the_top_of_the_file_is_copied_onto_its_agents(self):
        report = self.load(FILE)
        self.assertRecordValues(
            self.agent("support") | self.agent("steward"),
            [
                {"max_records": 40, "writes_per_day": 10, "denied_models": "account.* hr.*"},
                {"max_records": 5, "writes_per_day": 3, "denied_models": "account.*"},
            ],
        )
        steward = self.agent("steward")
        self.assertEqual((steward.calls_per_minute, steward.approval_ttl_seconds), (60, 3600))
        self.assertIn("Notice: approval.secret_env is ignored", str(report))
        self.assertIn("Notice: audit.path is ignored", str(report))

    def test_values_in_a_domain_keep_their_meaning(self):
        self.load(FILE)
        self.assertEqual(
            self.agent("support")._policy_document()["models"]["res.partner"]["domain"],
            [["country_code", "in", ["NO", "ES"]], ["zip", "!=", "0150"], ["color", ">=", 0]],
        )

    def test_export_then_import_changes_nothing(self):
        self.load(FILE)
        agents = self.agent("support") | self.agent("steward")
        revisions, recorded = agents.mapped("revision"), len(self.entries(agents[0]))
        exported = files.dump(agents)
        self.assertEqual(self.load(exported).changes, {"support": [], "steward": []})
        self.assertEqual(agents.mapped("revision"), revisions)
        self.assertEqual(len(self.entries(agents[0])), recorded)

    def test_an_import_replaces_the_policies_that_it_names_and_leaves_the_rest(self):
        self.load(FILE)
        key, revision = self.agent("steward")._issue_key(), self.agent("support").revision
        self.load("agents: {steward: {}}")
        self.assertEqual(list(self.tools(key)), ["erp_describe"])
        self.assertEqual(self.agent("support").revision, revision)

    def test_a_file_as_people_save_it_gives_the_same_policy(self):
        self.load(FILE)
        recased = FILE.replace("mode: read-write", "Mode: Read-Write").replace(
            "Europe/O", "europe/o"
        )
        recased = recased.replace("res.partner:", "Res.Partner:").replace("[name, em", "[Name, Em")
        for data in (
            codecs.BOM_UTF8 + FILE.encode(),
            FILE.encode("utf-16"),
            FILE.replace("\n", "\r\n"),
            "\n\n---\n" + FILE.replace("\n", "  \n\n"),
            recased.replace("steward:", "Steward:"),
        ):
            self.assertEqual(self.load(data).changes, {"support": [], "steward": []})

    def test_anchors_and_merges_work(self):
        self.load("agents:\n  support: &base {max_records: 7}\n  steward: {<<: *base, lang: en_US}")
        self.assertEqual(self.agent("steward").max_records, 7)

    def test_each_mistake_is_reported_with_its_place_and_nothing_is_imported(self):
        for old, new, expected in (
            ("max_records: 5", "max_record: 5", r"line 18, agents > steward: .*'max_records'\?"),
            ("res.partner: {", "res.partnr: {", r"line 22, .*Did you mean 'res.partner'\?"),
            ("[name, email,", "[name, emial,", r"line 14, .* > read: .*Did you mean 'email'\?"),
            ("max_records: 5", "mode: read-only", "line 18, .*'mode' repeats line 17"),
            ("{email: hash}", "{phone: hash}", "line 15, .*'phone' is masked but not readable"),
            ("{email: hash}", "{email: hsah}", r"line 15, .*Did you mean 'hash'\?"),
            ("[website]", "[active]", "line 22, .* > write: active would confirm"),
            ('models: ["account.*"]', 'fields: ["web*"]', "line 22, .*website is denied"),
            ("[name],", "[image_1920],", "binary field"),
            ("[name],", '["*"],', "List each field"),
            ("country_code", "country_cod", r"line 13, .*Did you mean 'country_code'\?"),
            ("erp_commit", "erp_comit", r"Did you mean 'erp_commit'\?"),
            ("Europe/Oslo", "Europe/Olso", r"line 10, .*Did you mean 'Europe/Oslo'\?"),
            ("max_records: 5", "max_records: 1,000", "line 18, .*without separators"),
            ("max_records: 5", "companies: [Nowhere]", "line 18, .*no company 'Nowhere'"),
            ("version: 1", "version: 3", "line 1, version"),
            ("  steward:", "\tsteward:", "line 16: Not valid YAML"),
            ("max_records: 5", "max_records:\xa05", "line 18: .*no-break space"),
        ):
            with self.subTest(new):
                self.assertRegex(self.problem(FILE.replace(old, new)), expected)

    def test_no_policy_opens_a_built_in_denial(self):
        for model in (
            *("ir.config_parameter", "ir.cron", "ir.rule", "res.users.apikeys", "ir.module.module"),
            *("res.users", "res.groups", "ir.actions.server", "mail.message", "agent.key"),
            "mail.tracking.value",
        ):
            text = f"agents: {{support: {{models: {{{model}: {{read: [id]}}}}}}}}"
            self.assertIn(f"{model} is closed to every agent", self.problem(text))
        self.assertIn(
            "leads to mail.message", self.problem(FILE.replace("[name],", "[message_ids],"))
        )

    def test_oversized_and_runaway_files_are_refused(self):
        bomb = ", ".join(f"&a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))
        rule = "agents: {support: {models: {res.partner: {domain: %s}}}}"
        for text, expected in (
            (FILE + "#" * 1_048_576, "larger than 1 MB"),
            (rule % f"[&a0 [x], {bomb}]", "With its aliases"),
            (rule % "&loop [*loop]", "With its aliases"),
            ("agents: &loop {<<: *loop}", "With its aliases"),
            (rule % ("[" * 2000), "nests over"),
            ("", "empty"),
            (FILE.encode() + "# é".encode("cp1252"), "UTF-8"),
        ):
            self.assertIn(expected, self.problem(text))

    def test_the_preview_shows_what_will_change_and_changes_nothing(self):
        self.load(FILE)
        changed = FILE.replace("max_records: 5", "max_records: 6").replace("support:", "fresh:")
        wizard = self.env["agent.policy.import"].create(
            {"file": base64.b64encode(changed.encode())}
        )
        wizard.action_preview()
        self.assertIn("fresh: new\n", wizard.preview)
        self.assertIn("steward: changed\n    max_records: 5 -> 6\n", wizard.preview)
        self.assertEqual((self.agent("steward").max_records, self.agent("fresh").ids), (5, []))
        wizard.action_import()
        self.assertEqual(self.agent("steward").max_records, 6)

    def test_only_a_settings_administrator_imports(self):
        agents = self.env["agent.agent"].with_user(self.make_user("agent_gateway.group_admin"))
        with self.assertRaises(AccessError):
            files.load(agents, FILE.encode())
        self.assertFalse(self.agent("support"))
