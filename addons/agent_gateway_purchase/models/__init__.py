from . import agent_agent, agent_pack_product, agent_pack_purchase, purchase_order
