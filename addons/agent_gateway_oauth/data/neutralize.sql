-- A copy must not honour production's codes and tokens.
DELETE FROM agent_oauth_token;
