"""All that the promises rest on: door, policy, scope, executor, approval and audit."""
