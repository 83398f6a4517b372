"""Stop a demo or test database from calling outside services. Input for `odoo shell`."""

from odoo.api import Environment

env: Environment  # Given by the shell.

SERVICE_ADDRESSES = (
    "enrich.endpoint",
    "html_editor.media_library_endpoint",
    "html_editor.olg_api_endpoint",
    "iap.endpoint",
    "iap.partner_autocomplete.endpoint",
    "reveal.endpoint",
    "sms.endpoint",
    "snailmail.endpoint",
    "web_editor.media_library_endpoint",
    "web_editor.olg_api_endpoint",
)


def go_offline(env: Environment) -> None:
    # With an address that is not a URL, a request fails before it opens a connection.
    for parameter in SERVICE_ADDRESSES:
        env["ir.config_parameter"].set_param(parameter, "offline")
    env["res.company"].search([]).write({"iap_enrich_auto_done": True})
    # Likewise for a mail server with no host. Mail stays in Odoo, marked as failed.
    env["ir.mail_server"].create({"name": "Nowhere", "smtp_host": False})
    (env["ir.cron"].search([]) - env.ref("base.autovacuum_job")).write({"active": False})


go_offline(env)
env.cr.commit()
