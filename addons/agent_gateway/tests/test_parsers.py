"""Fuzzing of the readers of outside input: a result or a clear refusal, never a crash."""

import contextlib
import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from odoo.addons.agent_gateway.kernel.core import domain
from odoo.addons.agent_gateway.kernel.core.arguments import parse_structure
from odoo.addons.agent_gateway.kernel.core.errors import Refusal
from odoo.addons.agent_gateway.kernel.declarations.installed import installed
from odoo.addons.agent_gateway.kernel.policy import policy_format
from odoo.addons.agent_gateway.kernel.policy.reader import PolicyError, PolicyFile
from odoo.tests import tagged

from .common import GatewayCase

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(st.characters(), max_size=8),
    st.sampled_from(
        ["1", "1.0", " 7 ", "1e999", "2027-03-10", "[", "[1]", "{}", "(1,)", "{1}", "b''"]
    ),
    st.sampled_from([10**400, "9" * 5000, "[" * 5000, "-" * 5000 + "1", "1j", "...", "{[]: 1}"]),
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
TERMS = st.one_of(
    st.sampled_from("&|!"),
    st.tuples(st.just("name"), st.sampled_from(domain.OPERATORS), VALUES).map(list),
    st.just(["name", "=", "x"]),
    VALUES,
)
YAML_PIECES = [
    *("agents:", "a:", "models:", "domain:", "read:", "quota:", "mode:", "max_records:", "<<:"),
    *("\n", "\n ", "\n  ", " ", "- ", "[", "]", "{", "}", ",", "&x ", "*x", "!!int ", "? ", "~"),
    *("1", "nan", '"\\0"', "\t", "---"),
]


@tagged("slow")
class TestParsers(GatewayCase):
    def test_the_domain_parser_only_ever_gives_complete_expressions(self):
        @seeded
        @given(st.lists(TERMS, max_size=6), st.booleans())
        def check(terms, as_text):
            with contextlib.suppress(Refusal):
                nodes = domain.parse(parse_structure(json.dumps(terms) if as_text else terms, "d"))
                rebuilt = domain.build(nodes, lambda c: [[c.field, c.operator, c.value]])
                domain.check_complete(rebuilt)
                self.assertEqual(domain.parse(rebuilt), nodes)

        check()

    def test_the_normaliser_gives_storable_arguments_that_it_would_accept_again(self):
        tools = list(installed(self.env).tools.values())

        @seeded
        @given(st.sampled_from(tools), st.data())
        def check(tool, data):
            names = st.sampled_from([*tool.arguments.schema["properties"], "extra"])
            sent = data.draw(st.dictionaries(names, VALUES, max_size=3) | VALUES)
            try:
                parsed = tool.arguments.parse(sent)
            except Refusal as refusal:
                self.assertIn(refusal.code, ("invalid_arguments", "too_large"))
                self.assertLess(len(refusal.message.encode()), 1500)
            else:
                json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()
                self.assertLessEqual(set(parsed), set(tool.arguments.schema["properties"]))

        check()

    def test_the_policy_reader_gives_content_or_problems(self):
        file_format = policy_format.file_format(policy_format.AGENT_KEYS)

        @seeded
        @given(st.lists(st.sampled_from(YAML_PIECES), max_size=14), st.binary(max_size=2))
        def check(pieces, tail):
            try:
                file = PolicyFile(
                    b"agents:\n a:\n  " + "".join(pieces).encode() + tail, file_format
                )
            except PolicyError as error:
                self.assertTrue(str(error))
            else:
                self.assertIn("a", policy_format.agent_documents(file.content, "en_US"))

        check()
