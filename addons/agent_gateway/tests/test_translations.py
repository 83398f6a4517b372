"""The shipped translations: complete, safe to format, and really shown."""

import re
from pathlib import Path

import polib
from odoo.exceptions import UserError
from odoo.modules.module import get_module_path

from .common import GatewayCase

ADDONS = (
    "agent_gateway",
    *(f"agent_gateway_{name}" for name in ("product", "stock", "sale", "sale_stock")),
    *(f"agent_gateway_{name}" for name in ("account", "purchase", "crm", "project", "oauth")),
)
LANGUAGES = ("es", "zh_CN")
# Every percent sign counts, because a stray one breaks the formatting too.
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[a-z%]?")
TAG = re.compile(r"<[^>]*>")


class TestTranslations(GatewayCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        installed = [("name", "in", ADDONS), ("state", "=", "installed")]
        cls.addons = cls.env["ir.module.module"].search(installed).mapped("name")
        cls.templates, cls.catalogues = {}, {}
        for addon in cls.addons:
            folder = Path(get_module_path(addon), "i18n")
            cls.templates[addon] = polib.pofile(str(folder / f"{addon}.pot"))
            for path in folder.glob("*.po"):
                cls.catalogues[addon, path.stem] = polib.pofile(str(path))

    def terms(self, is_faulty):
        return [
            (addon, language, entry.msgid)
            for (addon, language), catalogue in self.catalogues.items()
            for entry in catalogue
            if is_faulty(entry)
        ]

    def shown(self, lang):
        """A field's label, the proposal's form and an error message, as seen in that language."""
        agent = self.make_agent().with_context(lang=lang)
        label = agent.fields_get(["key_ids"])["key_ids"]["string"]
        form = agent.env.ref("agent_gateway.view_proposal_form").arch
        with self.assertRaises(UserError) as caught:
            agent._issue_key(days=0)
        return label, form, str(caught.exception)

    def test_each_addon_comes_in_each_language(self):
        self.assertIn("agent_gateway", self.addons)
        for addon in self.addons:
            for language in LANGUAGES:
                self.assertEqual(self.catalogues[addon, language].metadata["Language"], language)

    def test_a_catalogue_has_exactly_the_terms_of_its_template(self):
        for (addon, language), catalogue in self.catalogues.items():
            self.assertCountEqual(
                [entry.msgid for entry in catalogue],
                [entry.msgid for entry in self.templates[addon]],
                (addon, language),
            )

    def test_no_translation_is_empty_or_fuzzy(self):
        self.assertEqual(self.terms(lambda e: not (e.translated() and e.msgstr.strip())), [])

    def test_a_translation_keeps_the_placeholders_of_its_source(self):
        def differs(entry):
            source, translation = map(PLACEHOLDER.findall, (entry.msgid, entry.msgstr))
            return sorted(source) != sorted(translation)

        self.assertEqual(self.terms(differs), [])

    def test_a_translation_keeps_the_tags_of_its_source(self):
        self.assertEqual(self.terms(lambda e: TAG.findall(e.msgid) != TAG.findall(e.msgstr)), [])

    def test_installing_the_addon_brings_its_spanish(self):
        label, form, message = self.shown("es_ES")
        self.assertEqual(label, "Claves")
        self.assertIn('string="Aprobar"', form)
        self.assertRegex(message, r"^Una clave dura de 1 a \d+ días\.$")

    def test_chinese_is_shown_once_its_terms_are_loaded(self):
        # Installing the language would load all of Odoo's own terms too, which is slow.
        self.env["res.lang"]._activate_lang("zh_CN")
        self.env["ir.module.module"]._load_module_terms(self.addons, ["zh_CN"])
        label, form, message = self.shown("zh_CN")
        self.assertEqual(label, "密钥")
        self.assertIn('string="批准"', form)
        self.assertRegex(message, r"^密钥的有效期为 1 至 \d+ 天。$")
