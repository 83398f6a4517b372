"""An agent's note: internal, plain text, and marked with who wrote it for whom."""

from markupsafe import Markup

from ...kernel.core.text import reveal
from ...kernel.executor.payloads import as_paragraph
from ...kernel.orm.fetching import without_prefetch
from ...kernel.orm.types import Records
from ...kernel.scope.call import Call


def signed(call: Call, text: str) -> Markup:
    caller, env = call.caller, call.env
    names = {"agent": caller.agent, "operator": caller.operator_name}
    if caller.operator_id:
        title = env._("From agent %(agent)s for %(operator)s, not verified:", **names)
    else:
        title = env._("From agent %s, not verified:", caller.agent)
    lines = reveal("\n".join(text.replace("\t", " ").splitlines()))
    return Markup("<p><b>%s</b></p>%s") % (title, as_paragraph(lines) if text else "")


def log(call: Call, record: Records, text: str) -> Records:
    # sudo: an agent's user may not post. A logged note is internal, and notifies nobody.
    return (
        without_prefetch(record)
        .sudo()
        ._message_log(body=signed(call, text), message_type="comment")
    )
