"""Headless Chromium, signed in to Odoo."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlencode

from devtools.system import LOOPBACK, chromium

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from harness.site import Site

TIMEOUT_MS = 90_000  # The first page after a change to an addon's assets compiles them.
LOOPBACK_ONLY = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"


class Browser:
    """`with Browser() as browser: page = browser.sign_in(odoo, login, password)`"""

    def __enter__(self) -> Self:
        from playwright.sync_api import expect, sync_playwright

        expect.set_options(timeout=TIMEOUT_MS)
        with ExitStack() as stack:
            playwright = stack.enter_context(sync_playwright())
            self._chromium = stack.enter_context(
                playwright.chromium.launch(executable_path=chromium(), args=[LOOPBACK_ONLY])
            )
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_error: object) -> None:
        self._stack.close()

    def new_page(self, viewport: tuple[int, int] = (1366, 900), **options: Any) -> "Page":
        """A page with no cookies. `options` are Playwright's, such as `locale` or `is_mobile`."""
        width, height = viewport
        page = self._chromium.new_page(viewport={"width": width, "height": height}, **options)
        page.set_default_timeout(TIMEOUT_MS)
        return page

    def sign_in(self, odoo: "Site", login: str, password: str, **options: Any) -> "Page":
        """A new page whose session has been through Odoo's login form, ready for `goto`."""
        page = self.new_page(**options)
        # Landing on a tiny page spares the web client's start-up; the caller opens what it needs.
        query = urlencode({"db": odoo.db, "redirect": "/web/health"})
        page.goto(f"{odoo.url}/web/login?{query}")
        self.submit_login(page, login, password)
        return page

    @staticmethod
    def submit_login(page: "Page", login: str, password: str) -> None:
        """Fill in the login form that the page is showing."""
        page.fill("form.oe_login_form input[name=login]", login)
        page.fill("form.oe_login_form input[name=password]", password)
        with page.expect_navigation(wait_until="domcontentloaded"):
            page.press("form.oe_login_form input[name=password]", "Enter")
        if page.locator("form.oe_login_form").count():
            raise PermissionError(f"Odoo refused the login {login}")
