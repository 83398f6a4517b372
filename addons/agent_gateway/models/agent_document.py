"""A pack for one kind of document: it sets ``_spec``, and overrides the hooks that it needs.

The product pack adds the hooks that name and find products, so every such pack depends on it.
"""

from typing import Any

from odoo import models

from ..kernel.core.canonical import Json
from ..kernel.core.domain import Domain
from ..kernel.declarations.contacts import PARTNER
from ..kernel.declarations.document import Document
from ..kernel.declarations.part import Part
from ..kernel.declarations.tool import Tool
from ..kernel.executor.sections import Caution
from ..kernel.executor.trace import Trace
from ..kernel.orm.types import Records
from ..kernel.scope import parts
from ..kernel.scope.call import Call
from ..tools.documents import (
    cautions,
    copies,
    drafting,
    duplicates,
    finding,
    parties,
    replies,
    requests,
    resolving,
    sections,
    tools,
    totals,
)
from ..tools.documents.kit import Kit
from ..tools.documents.operation import Draft
from ..tools.documents.revision import Revision
from ..tools.documents.sections import Wording


class DocumentPack(models.AbstractModel):
    _name = "agent.document"
    _inherit = ["agent.pack"]
    _description = "Agent Document Pack"

    _spec: Document

    # Hooks. Those that take a call run as the agent's user.

    def _wording(self) -> Wording:
        """What the approver reads. Every pack with a drafting tool implements it."""
        raise NotImplementedError

    def _check_party(self, party: Records) -> None:
        """Refuse a party that the form would not take."""

    def _check_product(self, product: Records, line_number: int) -> None:
        """Refuse a product that the form would not take."""

    def _stands_alone(self, line: Records) -> bool:
        """False for a line that is not copied, changed or removed by itself."""
        return True

    def _is_goods(self, line: Records) -> bool:
        """False for a charge that Odoo works out, such as freight. No copy makes goods of it."""
        return True

    def _carried_over(self, call: Call, request: Json) -> Json:
        """What a copy keeps of its source as Duplicate does. Lines are a list of values."""
        return {}

    def _is_for_same_party(self, call: Call, request: Json) -> bool:
        """Whether a copy is for the party of its source, or for one of its contacts."""
        party_id = request[self._spec.party_id]
        return copies.is_for_same_party(Kit(call, self), request["copy_from"], party_id)

    def _usual_unit(self, product: Records) -> Records:
        """The unit that the form gives a new line of this product."""
        return product.uom_id

    def _people_in_charge(self, party: Records) -> Records:
        """The party's own people in charge. The first who works in the company can get a draft."""
        return self.env["res.users"]

    def _header_values(self, call: Call, request: Json) -> Json:
        """What is typed into the form of a new draft, whether it is previewed or stored."""
        return drafting.header_values(Kit(call, self), request)

    def _line_values(self, call: Call, document: Records, values: Json) -> Json:
        """A new line, where Odoo's ``create`` would not complete it as the form does."""
        return values

    def _resolved(self, call: Call, given: Json) -> Json:
        """A draft's arguments, with ids in place of the declaration's further ``arguments``."""
        return given

    def _finish(self, call: Call, draft: Records, request: Json, trace: Trace | None) -> None:
        """What needs the priced lines, such as freight. An unsaved draft has no trace."""

    def _report(self, document: Records) -> str | None:
        """The report that prints a document for its party."""
        return self._spec.report

    def _printed(self, document: Records) -> Records:
        """Its PDF, as a file on it. It runs as the operator."""
        reports, report = self.env["ir.actions.report"], self._report(document)
        content, _kind = reports._render_qweb_pdf(report, document.ids)
        name = f"{(document.name or document.display_name).replace('/', '_')}.pdf"
        place = {"res_model": document._name, "res_id": document.id}
        # sudo: as in Odoo's own mail composer. The right to post is all that sending takes.
        return self.env["ir.attachment"].sudo().create({**place, "name": name, "raw": content})

    def _mark_as_sent(self, document: Records) -> None:
        """What sending a document by hand does to it. It runs as the operator."""

    def _filtered(self, call: Call, arguments: Json) -> Domain:
        """What the declaration's ``filters`` add to a search."""
        return []

    def _due_by(self, call: Call, day: str) -> Domain:
        """The documents that are due on a day or before it."""
        return call.scope(self._spec.model).during(self._spec.due, None, day)

    def _new_values(self, call: Call) -> Json:
        """What every document gets that an agent creates, through a proposal too."""
        return {self._spec.signature: call.caller.agent} if self._spec.signature else {}

    def _draft_fields(self) -> tuple[str, ...]:
        """The fields that a draft's reply, warnings and limits are made from."""
        return (*self._spec.keys, "currency_id", "currency_rate")

    def _warnings(self, call: Call, values: Json) -> list[Json]:
        """``values`` are plain, so each warning must heed the masks for itself."""
        kit = Kit(call, self)
        return [*cautions.warnings(kit, values), *duplicates.warnings(kit, values)]

    def _caution(self, warning: Json) -> Caution:
        """One of ``_warnings`` in the words of the approver, as whom this runs."""
        return sections.caution(self.env, self._spec, warning)

    def _hides_money(self, call: Call) -> bool:
        """For a hook to ask before it shows an amount of its own."""
        return Kit(call, self).hides_money

    def _listed(self, call: Call, domain: Domain) -> list[Json]:
        """The latest few documents of a domain, as a part of another reply."""
        return finding.as_part(Kit(call, self), domain)

    # The tools.

    def _declared_tools(self) -> list[Tool]:
        return [*super()._declared_tools(), *tools.of(self._spec, self._product_reads())]

    def _operations(self) -> Json:
        return {**super()._operations(), self._spec.noun: self._operation}

    def _operation(self, model: str, request: Json) -> Draft:
        return (Revision if "change" in request else Draft)(self._name, self._spec, request)

    def _parts(self) -> list[Part]:
        key, search = self._spec.part, self._spec.search
        own = (
            [Part(of=PARTNER, key=key, tool=search.name, method="_of_party")]
            if key and search
            else []
        )
        return [*super()._parts(), *own]

    def _of_party(self, call: Call, partner: Records) -> list[Json]:
        contacts = parties.with_contacts(call.scope(PARTNER), partner.id)
        return self._listed(call, [(self._spec.party.field, "in", contacts)])

    def _search_documents(self, call: Call, **arguments: Any) -> Json:
        return finding.search(Kit(call, self), arguments)

    def _get_document(self, call: Call, **arguments: Any) -> Json:
        kit = Kit(call, self)
        document = kit.documents.model.browse(finding.meant(kit, arguments))
        return {self._spec.key: replies.get(kit, document.id), **parts.of(call, document)}

    def _total_documents(self, call: Call, **arguments: Any) -> Json:
        assert self._spec.totals
        return totals.summary(Kit(call, self), self._spec.totals, arguments)

    def _preview_document(self, call: Call, **given: Any) -> Json:
        kit = Kit(call, self)
        return requests.preview(kit, resolving.new_draft(kit, given))

    def _draft_document(self, call: Call, **given: Any) -> Json:
        kit = Kit(call, self)
        return requests.draft_or_propose(kit, resolving.new_draft(kit, given))

    def _add_line(self, call: Call, **given: Any) -> Json:
        kit = Kit(call, self)
        return requests.draft_or_propose(kit, resolving.further_line(kit, given))

    def _revise_document(self, call: Call, **given: Any) -> Json:
        kit = Kit(call, self)
        return requests.draft_or_propose(kit, resolving.revision(kit, given))

    def _show_draft(self, call: Call, **kept: Any) -> Json:
        return requests.show(Kit(call, self), kept)
