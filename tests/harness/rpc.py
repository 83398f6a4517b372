"""Odoo's ordinary XML-RPC, as a person's script would use it."""

from functools import cached_property
from typing import Any
from xmlrpc.client import Fault, ServerProxy


class Rpc:
    """`rpc(model, method, *args, **kwargs)`. Safe to share between threads."""

    def __init__(self, url: str, db: str, login: str, password: str) -> None:
        self.url, self.db, self.login, self.password = url, db, login, password

    @cached_property
    def uid(self) -> Any:
        with ServerProxy(f"{self.url}/xmlrpc/2/common") as common:
            uid = common.authenticate(self.db, self.login, self.password, {})
        if not uid:
            raise PermissionError(f"Odoo refused the login {self.login}")
        return uid

    def __call__(self, model: str, method: str, /, *args: Any, **kwargs: Any) -> Any:
        with ServerProxy(f"{self.url}/xmlrpc/2/object", allow_none=True) as odoo:
            try:
                return odoo.execute_kw(
                    self.db, self.uid, self.password, model, method, args, kwargs
                )
            except Fault as fault:
                # The method returned None and was committed; only the reply could not be encoded.
                if "cannot marshal None" in fault.faultString:
                    return None
                raise

    def ref(self, xml_id: str) -> int:
        """The database id behind an external id."""
        return int(self("ir.model.data", "check_object_reference", *xml_id.split(".", 1))[1])

    def read(self, model: str, record_id: int, field: str) -> Any:
        return self(model, "read", [record_id], [field])[0][field]
