<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="rule_key_own" model="ir.rule">
        <field name="name">Employees see the connections that they made</field>
        <field name="model_id" ref="agent_gateway.model_agent_key"/>
        <field name="groups" eval="[Command.link(ref('base.group_user'))]"/>
        <field name="domain_force">[('operator_id', '=', user.id), ('client', '!=', False)]</field>
    </record>
    <record id="rule_key_admin" model="ir.rule">
        <field name="name">Auditors see every key that the rule on companies leaves</field>
        <field name="model_id" ref="agent_gateway.model_agent_key"/>
        <field name="groups" eval="[Command.link(ref('agent_gateway.group_auditor'))]"/>
        <field name="domain_force">[(1, '=', 1)]</field>
    </record>
</odoo>
