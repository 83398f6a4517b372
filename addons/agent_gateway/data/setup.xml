<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <function model="agent.secret" name="_generate"/>

    <data noupdate="1">
        <record id="activity_review" model="mail.activity.type">
            <field name="name">Review an agent's proposal</field>
            <field name="res_model">agent.proposal</field>
            <field name="icon">fa-check-square-o</field>
        </record>

        <record id="cron_expire_proposals" model="ir.cron">
            <field name="name">Agent Gateway: expire proposals</field>
            <field name="model_id" ref="model_agent_proposal"/>
            <field name="code">model._expire_overdue()</field>
            <field name="interval_number">5</field>
            <field name="interval_type">minutes</field>
        </record>
    </data>
</odoo>
