from . import agent_agent, agent_stock_figures, agent_pack_product, agent_pack_stock
