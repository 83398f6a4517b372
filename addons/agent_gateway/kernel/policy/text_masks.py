"""Whether email addresses and phone numbers are masked by their shape in an agent's free text."""

from ..core import phones
from ..declarations.contacts import PARTNER
from ..orm.types import Env
from . import denials, needs
from .compiled import Policy

KINDS = ("email", "phone")


def strategy(env: Env, policy: Policy, kind: str, model: str | None = None) -> str | None:
    """For text on a record of ``model``, or on any. None leaves that kind as it is.

    A partial mask holds only where all agree. A hash would let the agent's own note test a guess.
    """
    if denials.read_denial(env, env[PARTNER]._fields[kind], policy.document["deny"]):
        return "redact"
    grants, contacts = policy.all_grants, policy.grants.get(PARTNER)
    if model and contacts and kind in contacts.read and kind not in contacts.masks:
        # It reads every contact's in the clear, so another model's mask covers that model alone.
        grants = [grant for grant in grants if grant.model in (PARTNER, model)]
    if any(kind in grant.withheld - grant.masks.keys() for grant in grants):
        return "redact"
    masks = [grant.masks for grant in grants]
    if not contacts:  # Deleting the rule for contacts must not unmask them.
        reads = (tool.reads.get(PARTNER) for tool in needs.granted_tools(env, policy.document))
        masks += [own.masks for own in reads if own]
    found = {how for own in masks for name, how in own.items() if is_of(kind, name)}
    if not found:
        return None
    return found.pop() if found in ({"email"}, {"last4"}) else "redact"


def is_of(kind: str, name: str) -> bool:
    return phones.is_phone_field(name) if kind == "phone" else "email" in name.lower().split("_")
