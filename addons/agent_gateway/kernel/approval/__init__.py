"""A proposal from filing to decision: the agent's side, the person's side, and its commit."""
