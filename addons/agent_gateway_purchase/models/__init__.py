from . import agent_pack_purchase
