from . import agent_pack_sale
