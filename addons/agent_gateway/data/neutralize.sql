-- A copy must not honour production's keys, hashes or approvals.
-- It leaves agent_audit alone, whose trigger would abort the whole run.
UPDATE agent_key SET revoked = true, keeps_proposals = false, hash = NULL;

-- PostgreSQL 12 has no strong source of random values, so the old secret is hashed into the new.
UPDATE ir_config_parameter
   SET value = encode(sha256(convert_to(value || random() || clock_timestamp(), 'UTF8')), 'hex')
 WHERE key = 'agent_gateway.secret';

UPDATE agent_proposal
   SET state = 'withdrawn', approval = NULL, failure = 'This database is a neutralized copy.'
 WHERE state IN ('pending', 'approved');
DELETE FROM mail_activity WHERE res_model = 'agent.proposal';

-- Odoo switches every job off, and runs the addons' files in no fixed order. The gateway's jobs
-- reach nothing outside, so a trigger switches them on again at the commit.
CREATE OR REPLACE FUNCTION pg_temp.agent_gateway_resume_jobs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE ir_cron SET active = true WHERE id IN (
        SELECT res_id FROM ir_model_data WHERE module = 'agent_gateway' AND model = 'ir.cron'
    );
    RETURN NULL;
END $$;
DROP TABLE IF EXISTS pg_temp.agent_gateway_neutralized;
CREATE TEMPORARY TABLE agent_gateway_neutralized (done boolean);
CREATE CONSTRAINT TRIGGER resume_jobs AFTER INSERT ON agent_gateway_neutralized
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pg_temp.agent_gateway_resume_jobs();
INSERT INTO agent_gateway_neutralized VALUES (true);
