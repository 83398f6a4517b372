"""The pages on tools say what the code does."""

from devtools import reference
from devtools.places import ROOT


def test_the_tool_reference_is_what_dev_tools_writes(odoo):
    written = reference.page(odoo.server.installation, odoo.db)
    assert reference.PAGE.read_text() == written, "Run ./dev tools"


def test_the_page_on_adding_a_tool_shows_the_example_that_is_installed_and_tested():
    example = (ROOT / "examples/agent_gateway_example/tools.py").read_text()
    assert f"```python\n{example}```" in (ROOT / "docs/extending.md").read_text()
