<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_audit_list" model="ir.ui.view">
        <field name="model">agent.audit</field>
        <field name="arch" type="xml">
            <list create="0" edit="0" delete="0">
                <field name="sequence"/>
                <field name="time"/>
                <field name="agent"/>
                <field name="event"/>
                <field name="tool"/>
                <field name="status"/>
                <field name="error"/>
            </list>
        </field>
    </record>
    <record id="action_audit" model="ir.actions.act_window">
        <field name="name">Audit</field>
        <field name="res_model">agent.audit</field>
        <field name="view_mode">list,form</field>
    </record>
    <menuitem id="menu_audit" parent="menu_root" action="action_audit" sequence="30" groups="group_auditor"/>
</odoo>
