"""The catalogue of this database."""

from ..orm.types import Env
from .catalogue import Catalogue


def installed(env: Env) -> Catalogue:
    catalogue: Catalogue = env["agent.catalogue"]._get()
    return catalogue
