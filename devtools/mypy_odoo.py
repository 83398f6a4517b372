"""A mypy plugin for the places where Odoo's annotations say less than is true.

Odoo assembles each model at run time, so what it annotates as a bare `BaseModel` has fields and
methods that mypy cannot see. Those values become `Any`. The rest of Odoo's API is still checked.
"""

from collections.abc import Callable

from mypy.nodes import Var
from mypy.plugin import (
    AttributeContext,
    ClassDefContext,
    FunctionContext,
    MethodContext,
    MethodSigContext,
    Plugin,
)
from mypy.types import AnyType, FunctionLike, Instance, Type, TypeOfAny, UnionType, get_proper_type

ANY = AnyType(TypeOfAny.special_form)
ORM = ("odoo.api.", "odoo.fields.", "odoo.models.", "odoo.orm.")
VAGUE = {"BaseModel", "BaseCursor"}


def _widen(declared: Type) -> Type:
    proper = get_proper_type(declared)
    choices = map(get_proper_type, proper.items) if isinstance(proper, UnionType) else [proper]
    is_vague = any(isinstance(choice, Instance) and choice.type.name in VAGUE for choice in choices)
    return ANY if is_vague else declared


def _take_one_or_many(context: MethodSigContext) -> FunctionLike:
    """`create` is annotated for a list of values, and its decorator also takes one dict."""
    signature = context.default_signature
    return signature.copy_modified(arg_types=[ANY] * len(signature.arg_types))


def _open_if_assembled(context: ClassDefContext) -> None:
    """A model that inherits by name has members, and a superclass, from other classes."""
    info = context.cls.info
    if "_inherit" in info.names or any(base.name == "TransientModel" for base in info.mro):
        info.fallback_to_any = True
    rec_name = info.names.get("_rec_name")
    if rec_name and isinstance(rec_name.node, Var):  # Odoo 18 declares it as None.
        rec_name.node.allow_incompatible_override = True


def _widen_placeholders(context: ClassDefContext) -> None:
    """Odoo 18 sets `_name` and its like to None, for each model to replace."""
    for name in ("_name", "_table"):
        symbol = context.cls.info.names.get(name)
        if symbol and isinstance(symbol.node, Var):
            symbol.node.type, symbol.node.is_inferred, symbol.node.is_ready = ANY, False, True


class OdooPlugin(Plugin):
    def get_base_class_hook(self, fullname: str) -> Callable[[ClassDefContext], None] | None:
        return _open_if_assembled if fullname.startswith(ORM) else None

    def get_metaclass_hook(self, fullname: str) -> Callable[[ClassDefContext], None] | None:
        return _widen_placeholders if fullname.endswith(".MetaModel") else None

    def get_function_hook(self, fullname: str) -> Callable[[FunctionContext], Type] | None:
        is_relation = fullname.endswith((".Many2one", ".One2many", ".Many2many"))
        return (lambda _context: ANY) if is_relation else None

    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], Type] | None:
        if not fullname.startswith(ORM):
            return None
        if fullname.endswith(".__get__"):  # A field's value, which differs between versions.
            return lambda _context: ANY
        return lambda context: _widen(context.default_return_type)

    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], Type] | None:
        if not fullname.startswith(ORM):
            return None
        return lambda context: _widen(context.default_attr_type)

    def get_method_signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], FunctionLike] | None:
        return _take_one_or_many if fullname.endswith(".create") else None


def plugin(_version: str) -> type[Plugin]:
    return OdooPlugin
