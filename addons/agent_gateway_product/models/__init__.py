from . import agent_document, agent_pack_product
