"""The rules on addresses, with no connection."""

from odoo.tests import BaseCase, tagged

from .. import addresses

HOSTS = ("claude.ai", *addresses.LOOPBACK)


@tagged("post_install", "-at_install")
class TestAddresses(BaseCase):
    def test_a_redirect_is_on_a_listed_host_that_no_parser_could_read_otherwise(self):
        for url in ("https://CLAUDE.ai/cb?a=1", "http://localhost:1", "http://[::1]:80/cb"):
            self.assertTrue(addresses.is_listed(url, HOSTS), url)
        for url in (
            *("http://claude.ai/", "https://claude.ai.other.test/", "https://a.claude.ai/"),
            *("https://claude.ai@other.test/", "https://claude.ai\\@other.test/", "//claude.ai"),
            *("https://claude.ai/#x", "https://claude.ai/\n", "https://claude.ai:0/", None),
        ):
            self.assertFalse(addresses.is_listed(url, HOSTS), url)

    def test_only_on_loopback_is_the_port_free(self):
        known = ["http://127.0.0.1:33418", "http://localhost/cb", "https://claude.ai/cb"]
        for url in ("http://127.0.0.1:5/", "http://localhost:7/cb", "https://claude.ai/cb"):
            self.assertTrue(addresses.is_registered(url, known), url)
        for url in ("https://claude.ai:8/cb", "http://localhost/cb/", "http://127.0.0.1/cb"):
            self.assertFalse(addresses.is_registered(url, known), url)

    def test_a_server_that_is_not_on_loopback_never_fetches_from_there(self):
        public, local = "https://odoo.test", "http://127.0.0.1:8069"
        self.assertTrue(addresses.may_fetch("https://claude.ai/c.json", HOSTS, public))
        self.assertTrue(addresses.may_fetch("http://localhost:1/c.json", HOSTS, local))
        for url in (
            *("http://localhost:1/c.json", "https://[::1]/c.json", "https://10.0.0.1/c.json"),
            *("https://claude.ai", "https://claude.ai/", "https://claude.ai/a/../c.json"),
        ):
            self.assertFalse(addresses.may_fetch(url, HOSTS, public), url)

    def test_an_audience_has_one_spelling_and_loopback_is_for_trials(self):
        own = "https://mcp.test/mcp"
        for asked in ("https://MCP.test:443/mcp/", "https://mcp.test", None):
            self.assertEqual(addresses.audience(asked, [own]), own)
        local = "http://127.0.0.1:1/mcp"
        self.assertEqual(addresses.audience(local, []), local)
        for asked, connectors in ((local, [own]), (own, []), (f"{own}?x", [own])):
            self.assertIsNone(addresses.audience(asked, connectors))
        self.assertNotIn(addresses.audience(None, []), addresses.audiences(own))
