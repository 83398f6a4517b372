"""Who reads in this call, under which policy, and what they have read so far."""

from typing import Any

import pytz
from odoo.tools import Query

from ..audit.subjects import Subjects
from ..core.canonical import Json
from ..core.shapes import Masks
from ..orm.types import Env, Field
from ..policy.compiled import Policy
from .caller import Caller
from .remarks import ReplyNotes


class Access:
    def __init__(self, env: Env, caller: Caller, policy: Policy) -> None:
        self.caller = caller
        self.policy = policy
        self.secret: str = env["agent.secret"]._get()
        self.timezone: Any = pytz.timezone(caller.timezone or policy.document["timezone"])
        own_lang = None if policy.compares_translations else caller.lang
        # Built from nothing: an inherited `default_state` would confirm an order.
        context = {
            "lang": own_lang or policy.document["lang"],
            "tz": self.timezone.zone,
            "allowed_company_ids": [caller.company_id],
            "mail_create_nosubscribe": True,
            "mail_auto_subscribe_no_notify": True,
        }
        self.env: Env = env(user=caller.user_id, context=context, su=False)
        self.operator_env: Env | None = (
            self.env(user=caller.operator_id) if caller.operator_id else None
        )
        self.rows_read = 0
        self.facts: Json = {}
        """What the tool adds to the call's audit entry."""
        self.subjects = Subjects()
        """Every record that the call names or the reply shows, for the same entry."""
        self.lookups: dict[str, set[str]] = {}
        """Each value that was looked up, with the masked fields that it was compared with."""
        self.readings: list[Json] = []
        """The outside text that it returns, as ``readings.py`` keeps it."""
        self.remarks = ReplyNotes()
        self.listing: Any = None
        """The ``hand_over.Listing`` that its ``list_url`` opens."""
        self.listed_key = ""
        """The key of the page that is its reply, if it is a search."""
        self.text_masks: dict[str, Masks] = {}
        """Those for free text, by the model that it is on, once they are worked out."""
        self.operators_records: dict[str, Query] = {}
        """What the operator may see of each model, likewise."""
        self._selections: dict[Field, dict[str, str]] = {}

    def selection_labels(self, field: Field) -> dict[str, str]:
        """Asked once a call, since Odoo translates them anew each time."""
        if field not in self._selections:
            self._selections[field] = dict(field._description_selection(self.env))
        return self._selections[field]

    def written_domain(self, model: str) -> list[Any]:
        """The domain of the policy's rule for a model, as its admin wrote it."""
        return list(self.policy.document["models"].get(model, {}).get("domain", []))

    def note_branches(self) -> None:
        """For a figure that Odoo adds up over a company and all its branches."""
        caller = self.caller
        # sudo: only whether there are any. They are not named.
        if len(caller.company_and_parents) > 1 or self.env.company.sudo().child_ids:
            self.remarks.notes.append(
                f"Only what is booked in {caller.company} is counted. Its branches and its parent"
                " company are left out, so a contact's form in Odoo may show another balance."
            )

    def page_size(self, limit: int | None) -> int:
        cap: int = self.policy.document["max_records"]
        return min(limit or cap, cap)

    def returned(self, model: str, ids: list[int]) -> None:
        """Count rows as read. The entry's ``model`` is the first that was read."""
        self.rows_read += len(ids)
        self.subjects.show(model, ids)
        if "model" not in self.facts:
            self.facts.update(model=model, record_ids=",".join(map(str, ids)) or None)

    def touched(self, model: str, ids: list[int]) -> None:
        """Name the records that the call is about, for the audit."""
        self.subjects.name(model, ids)
        self.facts.update(model=model, record_ids=",".join(map(str, ids)) or None)

    def flush(self) -> None:
        """Odoo's own flush would run pending computations as whichever user came first."""
        self.env.flush_all()
        self.env.cr.precommit.run()
