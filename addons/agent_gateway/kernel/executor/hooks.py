"""The methods of Odoo on which the gates hang. Without one of them, no agent may write."""

from collections.abc import Iterator

from ..core.errors import Refusal
from ..orm.types import Env
from .messages import QUEUES
from .outgoing import SENDERS

_ORM = ("odoo.models", "odoo.orm.")
_OF_EVERY_MODEL = (
    *("write", "_write_multi", "_create", "unlink", "_compute_field_value"),
    *("_onchange_methods", "_apply_onchange_methods"),
)
# Each is the addon that defines it, the model and the method.
_OF_ONE_MODEL = (
    ("base", "ir.actions.server", "run"),
    ("base", "ir.attachment", "_storage"),
    ("base", "ir.attachment", "_file_delete"),
    ("base", "ir.sequence", "_next"),
    ("base", "ir.sequence", "_get_current_sequence"),
    ("mail", "mail.thread", "_notify_thread_by_web_push"),
    *SENDERS,
)


def missing(env: Env) -> list[str]:
    return list(_missing(env))


def _missing(env: Env) -> Iterator[str]:
    installed = env["ir.module.module"]._installed()
    for name in _OF_EVERY_MODEL:
        if not _is_defined(env, "agent.counter", name, _ORM):
            yield f"models.BaseModel.{name}"
    for addon, model, name in _OF_ONE_MODEL:
        if addon in installed and not _is_defined(env, model, name, (f"odoo.addons.{addon}.",)):
            yield f"{model}.{name}"
    for model, queue in QUEUES.items():
        if queue.addon in installed and model not in env:
            yield model


def _is_defined(env: Env, model: str, name: str, owners: tuple[str, ...]) -> bool:
    """An override keeps a name alive after Odoo has stopped calling it, so it does not count."""
    classes = type(env[model]).__mro__[1:] if model in env else ()
    return any(name in vars(cls) and cls.__module__.startswith(owners) for cls in classes)


def check(env: Env) -> None:
    if lacking := missing(env):
        message = (
            "Writes are stopped, since the gateway cannot watch them on this build of Odoo."
            " Tell the user that an administrator has to upgrade Agent Gateway."
        )
        raise Refusal("paused", message).withholding(f"Odoo has no {', '.join(lacking)}.")
