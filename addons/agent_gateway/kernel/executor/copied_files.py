"""Copies of the files that an agent may read, on a record that it may attach to."""

from collections.abc import Iterable

from ..core.canonical import Json
from ..core.errors import Wanted, not_in_policy
from ..orm.types import Records
from ..policy import text_masks
from ..scope import attachments
from ..scope.call import Call


def permitted(call: Call, model: str, ids: Iterable[int]) -> list[Records]:
    if "attach" not in call.scope(model).grant.chatter:
        raise not_in_policy(
            f"The rule for {model} lacks `chatter: [attach]`.", Wanted("chatter", model, "attach")
        )
    files = [attachments.in_scope(call, file_id) for file_id in dict.fromkeys(ids)]
    for source in {file.res_model for file in files}:
        for kind in text_masks.KINDS:
            there, here = (
                text_masks.strategy(call.env, call.policy, kind, m) for m in (source, model)
            )
            if there and here != there:  # Or the agent could read the copy without that mask.
                raise not_in_policy(f"Files on {source} are masked, and those on {model} are not.")
    return files


def attach(record: Records, file: Records) -> Records:
    """Returns the copy, or the same file if the record has it already."""
    place = {"res_model": record._name, "res_id": record.id}
    same = {**place, "res_field": False, "name": file.name, "checksum": file.checksum}
    found = file.search([(name, "=", value) for name, value in same.items()], limit=1)
    # Whoever has the original's link must not get at the copy with it.
    return found or file.copy({**place, "name": file.name, "public": False, "access_token": False})


def described(files: Iterable[Records]) -> list[Json]:
    """What a person approves of each."""
    return [{"id": file.id, "name": file.name, "checksum": file.checksum} for file in files]
