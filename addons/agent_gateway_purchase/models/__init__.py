from . import (
    agent_agent,
    agent_pack_product,
    agent_pack_purchase,
    agent_pack_supply,
    purchase_order,
)
