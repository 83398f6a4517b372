<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="activity_renew_key" model="mail.activity.type">
        <field name="name">Renew an agent's key</field>
        <field name="res_model">agent.agent</field>
        <field name="icon">fa-key</field>
    </record>

    <record id="cron_warn_of_expiry" model="ir.cron">
        <field name="name">Agent Gateway: warn before keys expire</field>
        <field name="model_id" ref="model_agent_agent"/>
        <field name="code">model.search([])._warn_of_expiry()</field>
        <field name="interval_number">1</field>
        <field name="interval_type">days</field>
    </record>
</odoo>
