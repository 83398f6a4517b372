"""What an administrator sets for sign-in."""

from odoo.addons.agent_gateway.api import Env
from odoo.exceptions import ValidationError

from . import addresses

HOSTS = "agent_gateway_oauth.hosts"
CONNECTORS = "agent_gateway_oauth.connectors"
NO_DOCUMENTS = "agent_gateway_oauth.no_documents"


def words(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def _get(env: Env, name: str) -> str:
    # sudo: the server's own addresses, which its metadata publishes anyway.
    return str(env["ir.config_parameter"].sudo().get_param(name) or "")


def hosts(env: Env) -> list[str]:
    return words(_get(env, HOSTS).lower())


def fetches_documents(env: Env) -> bool:
    return not _get(env, NO_DOCUMENTS)


def connectors(env: Env) -> list[str]:
    return [addresses.connector(word) or word for word in words(_get(env, CONNECTORS))]


def check_connectors(env: Env, text: str | None) -> None:
    for url in words(text):
        if not addresses.connector(url):
            problem = env._("%s is not an HTTPS address, as in https://mcp.example.com/mcp.", url)
            raise ValidationError(problem)


def issuer(env: Env) -> str:
    """Odoo's origin. It is never taken from a request, whose sender chooses the host."""
    address = addresses.parse(_get(env, "web.base.url").strip())
    return address.origin if address else ""
