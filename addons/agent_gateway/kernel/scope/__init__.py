"""The only way from a tool to records: what the user, the policy and the operator all allow."""
