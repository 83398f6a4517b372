from . import agent_agent, agent_pack_sale, sale_order, sale_order_line
