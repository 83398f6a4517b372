"""Looking after agents: their users, keys and figures."""
