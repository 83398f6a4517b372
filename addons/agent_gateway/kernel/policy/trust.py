"""The automations and hosts through which something may leave the company with no person."""

import re
from collections.abc import Iterator

from ..core.canonical import Json
from ..core.sentences import _lt
from ..core.text import quote, suggest
from ..orm.types import Env, Records
from .reader import Problem

KEYS = ("trusted_automations", "trusted_hosts")
_HOST = re.compile(r"(\*\.[\w-]+\.)?[\w-]+(\.[\w-]+)*")


def of_agent(agent: Records) -> Json:
    """The form holds one name a line."""
    listed = {
        "trusted_automations": (agent.trusted_automations or "").splitlines(),
        "trusted_hosts": (agent.trusted_hosts or "").lower().replace(",", " ").split(),
    }
    names = {key: sorted({line.strip() for line in listed[key]} - {""}) for key in KEYS}
    return {key: names[key] for key in KEYS if names[key]}


def agent_values(document: Json) -> Json:
    return {key: "\n".join(document.get(key, ())) or False for key in KEYS}


def problems(document: Json) -> Iterator[Problem]:
    for position, host in enumerate(document.get("trusted_hosts", ())):
        if not _HOST.fullmatch(host):
            message = _lt(
                "%(host)s is no host name. Write it as in tax.example.com or *.example.com, with"
                " no https://, port or path.",
                host=quote(host),
            )
            yield Problem(("trusted_hosts", position), message)


def unknown_automations(env: Env, document: Json) -> Iterator[str]:
    """These are only warnings, since an automation can be renamed after the policy is saved."""
    trusted = document.get("trusted_automations", ())
    if not trusted:
        return
    # sudo: the names of automations are configuration, and are shown to administrators only.
    actions = env["ir.actions.server"].sudo().search([])
    known = {name for action in actions for name in names_of(action)}
    for name in (name for name in trusted if not _is_among(name, known)):
        yield _lt(
            "No automation is called %(name)s.%(hint)s", name=quote(name), hint=suggest(name, known)
        )


def names_of(action: Records) -> list[str]:
    """The name of a server action's automation rule, or else its own, in each language."""
    named = getattr(action, "base_automation_id", None) or action
    languages = ("en_US", *(code for code, _ in action.env["res.lang"].get_installed()))
    return list(dict.fromkeys(named.with_context(lang=lang).name for lang in languages))


def trusts_automation(document: Json, action: Records) -> bool:
    return any(
        _is_among(name, set(names_of(action))) for name in document.get("trusted_automations", ())
    )


def trusts_host(document: Json, host: str) -> bool:
    host = host.lower().removesuffix(".")
    return any(
        host.endswith(trusted[1:]) if trusted.startswith("*.") else host == trusted
        for trusted in document.get("trusted_hosts", ())
    )


def _is_among(name: str, names: set[str]) -> bool:
    return name.casefold() in {other.strip().casefold() for other in names}
