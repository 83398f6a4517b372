"""A program that people may connect."""

import hmac
import secrets
from datetime import timedelta
from typing import Any

from odoo import api, fields, models
from odoo.addons.agent_gateway.api import Json, Records, keys, sha256, sql_constraints
from odoo.api import SUPERUSER_ID
from odoo.exceptions import ValidationError

from .. import addresses, settings, tokens

UNUSED_DAYS = 30


class Client(models.Model):
    _name = "agent.oauth.client"
    _description = "Agent Sign-In Client"
    _order = "id desc"

    name = fields.Char(required=True, help="Shown on the consent page and in the audit.")
    active = fields.Boolean(default=True)
    identifier = fields.Char(
        "Client ID",
        required=True,
        readonly=True,
        copy=False,
        default=lambda _: secrets.token_hex(16),
    )
    kind = fields.Selection(
        [("manual", "By hand"), ("dynamic", "By itself"), ("document", "By metadata document")],
        "Registered",
        required=True,
        readonly=True,
        copy=False,
        default="manual",
    )
    redirect_uris = fields.Text("Redirect Addresses", help="One on each line.")
    secret_hash = fields.Char(readonly=True, copy=False)
    sender = fields.Char("Registered From", readonly=True, copy=False)
    key_ids = fields.One2many("agent.key", "oauth_client_id", "Connections")

    sql_constraints(locals(), identifier_unique=("UNIQUE (identifier)", "This client exists."))

    @api.constrains("redirect_uris")
    def _check_redirects(self) -> None:
        for client in self.filtered(lambda client: client.kind == "manual"):
            for url in client._redirects():
                if not addresses.is_listed(url, settings.hosts(self.env)):
                    text = self.env._(
                        "%s must use HTTPS or loopback, on one of the Allowed Hosts in Settings."
                    )
                    raise ValidationError(text % url)

    def _trusted(self) -> Records:
        # As superuser: a client is looked up and registered before anyone has signed in.
        return self.with_user(SUPERUSER_ID)

    def _identified(self, identifier: str | None) -> Records:
        is_text = identifier and identifier.isprintable()
        return self.search([("identifier", "=", identifier)]) if is_text else self.browse()

    def _redirects(self) -> list[str]:
        return list((self.redirect_uris or "").split())

    def _accepts(self, secret: str | None) -> bool:
        return not self.secret_hash or hmac.compare_digest(self.secret_hash, sha256(secret or ""))

    def _new_secret(self) -> str:
        secret = tokens.new_secret("client")
        self.secret_hash = sha256(secret)
        return secret

    def action_new_secret(self) -> Json:
        shown = {
            "title": self.env._("Copy the secret now. It is not shown again."),
            "message": self.ensure_one()._new_secret(),
            "sticky": True,
            "next": {"type": "ir.actions.client", "tag": "soft_reload"},
        }
        self._record("got a new secret")
        return {"type": "ir.actions.client", "tag": "display_notification", "params": shown}

    def _record(self, event: str) -> None:
        for client in self:
            redirects = " ".join(client._redirects()) or "nowhere"
            summary = f"Client {client.identifier} {event}. It returns to {redirects}"
            self.env["agent.audit"]._post(event="key", client=client.name, summary=summary)

    @api.model_create_multi
    def create(self, vals_list: list[Json]) -> Records:
        clients = super().create(vals_list)
        clients._record("was registered")
        return clients

    def write(self, vals: Json) -> Any:
        if not vals.get("active", True):
            self._disconnect("write")
        names = [name for name in ("active", "name", "redirect_uris") if name in vals]
        changed = self.filtered(lambda client: any(client[name] != vals[name] for name in names))
        result = super().write(vals)
        changed._record("was changed" if vals.get("active", True) else "was archived")
        return result

    def unlink(self) -> Any:
        self._disconnect("unlink")
        return super().unlink()

    def _disconnect(self, operation: str) -> None:
        self.check_access(operation)
        # sudo: the client serves every company, also those that its administrator is not in.
        keys.end(self.sudo().key_ids, "revoked with its client")

    @api.autovacuum
    def _gc_unused(self) -> None:
        """Anyone can register a client. One that nobody has connected with goes in the end."""
        past = fields.Datetime.now() - timedelta(days=UNUSED_DAYS)
        self.search(
            [("kind", "!=", "manual"), ("key_ids", "=", False), ("write_date", "<", past)]
        ).unlink()
