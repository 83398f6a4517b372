# A mixin comes before the models that inherit it.
from . import agent_products
from . import agent_document, agent_pack_product
