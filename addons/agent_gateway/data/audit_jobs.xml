<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="cron_audit_upkeep" model="ir.cron">
        <field name="name">Agent Gateway: complete the audit</field>
        <field name="model_id" ref="model_agent_audit_upkeep"/>
        <field name="code">model._run()</field>
        <field name="interval_number">5</field>
        <field name="interval_type">minutes</field>
    </record>
    <record id="cron_audit_checkpoint" model="ir.cron">
        <field name="name">Agent Gateway: sign a checkpoint</field>
        <field name="model_id" ref="model_agent_audit_notary"/>
        <field name="code">model._checkpoint_on_schedule()</field>
        <field name="interval_number">1</field>
        <field name="interval_type">hours</field>
    </record>

    <record id="activity_audit_failed" model="mail.activity.type">
        <field name="name">Look into the agents' audit</field>
        <field name="icon">fa-exclamation-triangle</field>
        <field name="default_note">Open Agents, then Audit, and choose the filter Verifications. The newest entry names the fault.</field>
    </record>
</odoo>
