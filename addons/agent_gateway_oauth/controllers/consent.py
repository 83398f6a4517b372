"""The page on which a person lets a client act for them. Odoo has signed them in by then."""

from typing import Any

from markupsafe import Markup
from oauthlib import oauth2
from odoo import http
from odoo.addons.agent_gateway.api import Env, Json, Records

from .. import addresses
from ..registration import Rejected
from ..server import PATH, Server, parameters

_current: Any = http.request  # A proxy, whose attributes a type checker cannot see.
_HEADERS = {
    "X-Frame-Options": "DENY",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
}


class Consent(http.Controller):
    @http.route(f"{PATH}/authorize", auth="user", methods=["GET", "POST"], readonly=False)
    def authorize(self, **_sent: str) -> Any:
        """Odoo checks the form's CSRF token. The client's request is checked again with it."""
        env: Env = _current.env
        try:
            server = Server(env, parameters(_current.httprequest.args))
            server.check()
        except (oauth2.FatalClientError, Rejected) as error:
            problem = env._(
                "Odoo does not know the program that sent you here, or the address that it wants"
                " you to return to. Show this page to your administrator."
            )
            return _page(400, problem=problem, detail=getattr(error, "description", str(error)))
        except oauth2.OAuth2Error as error:
            return _back(server.deny(error))
        offers = env["agent.agent"]._offers()
        form = _current.httprequest.form if _current.httprequest.method == "POST" else {}
        if form.get("decision") == "deny":
            return _back(server.deny(oauth2.AccessDeniedError()))
        if not offers:
            problem = env._(
                "No agent can work for you. An administrator can let your group sign in, or give"
                " you the rights in Odoo that an agent needs."
            )
            return _page(403, problem=problem, may_cancel=True)
        if form.get("decision") == "allow" and (choice := _chosen(offers, form)):
            return _back(server.allow(*choice))
        return _page(400 if form else 200, **_question(server, offers))


def _chosen(offers: dict[Records, Records], form: Any) -> tuple[Records, Records] | None:
    """Nothing is chosen if the agent's policy has changed since the page was shown."""
    for agent, companies in offers.items():
        if form.get(f"revision_{agent.id}", agent.revision) != agent.revision:
            continue
        for company in companies:
            if (form.get("agent"), form.get(f"company_{agent.id}")) == (
                str(agent.id),
                str(company.id),
            ):
                return agent, company
    return None


def _question(server: Server, offers: dict[Records, Records]) -> Json:
    return {
        "client": server.client,
        "publisher": addresses.parse(server.client.identifier),
        "back": addresses.parse(server.request.redirect_uri),
        "offers": [(agent, own, agent._page()) for agent, own in offers.items()],
        "may_cancel": True,
    }


def _page(status: int, **values: object) -> Any:
    """It has no script and none of the website's layout, so that nothing on it can click."""
    env = _current.env
    own = {"person": env.user, "csrf_token": _current.csrf_token(), "lang": env.lang or "en"}
    html = env["ir.qweb"]._render("agent_gateway_oauth.consent", own | values)
    return http.Response(Markup("<!DOCTYPE html>") + html, status, _HEADERS, mimetype="text/html")


def _back(url: str) -> Any:
    # Odoo's own redirect would rewrite the address, which has to stay as the client registered it.
    return http.Response(status=303, headers={**_HEADERS, "Location": url})
