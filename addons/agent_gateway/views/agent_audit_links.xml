<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="action_agent_audit" model="ir.actions.act_window">
        <field name="name">Audit</field>
        <field name="res_model">agent.audit</field>
        <field name="view_mode">list,form</field>
        <field name="domain">[('agent_ref', '=', active_id)]</field>
    </record>
    <record id="action_agent_statistics" model="ir.actions.act_window">
        <field name="name">Statistics</field>
        <field name="res_model">agent.audit</field>
        <field name="view_mode">graph,pivot,list,form</field>
        <field name="domain">[('agent_ref', '=', active_id), ('event', '=', 'outcome'), ('tool', '!=', 'approve')]</field>
    </record>
    <record id="view_agent_form_audit" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="inherit_id" ref="view_agent_form"/>
        <field name="arch" type="xml">
            <div name="button_box" position="inside">
                <button name="%(action_agent_audit)d" type="action" class="oe_stat_button" icon="fa-history" string="Audit"/>
                <button name="%(action_agent_statistics)d" type="action" class="oe_stat_button" icon="fa-bar-chart" string="Statistics"/>
            </div>
        </field>
    </record>

    <!-- A menu entry, unlike a button with a count, costs nothing when a record is opened. -->
    <record id="action_record_audit" model="ir.actions.server">
        <field name="name">Agent Audit</field>
        <field name="model_id" ref="model_agent_audit"/>
        <field name="binding_model_id" ref="base.model_res_partner"/>
        <field name="binding_view_types">form</field>
        <field name="state">code</field>
        <field name="code">action = model._action_for_record(env.context.get("active_model"), env.context.get("active_id"))</field>
    </record>
    <function model="ir.actions.server" name="_agent_offer_to" eval="[[ref('action_record_audit')], 'agent_gateway.group_auditor']"/>
</odoo>
