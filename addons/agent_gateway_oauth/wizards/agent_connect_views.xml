<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_connect" model="ir.ui.view">
        <field name="model">agent.connect</field>
        <field name="inherit_id" ref="agent_gateway.view_connect"/>
        <field name="arch" type="xml">
            <field name="operator_id" position="before">
                <field name="way" widget="radio"/>
                <field name="sign_in_group_ids" widget="many2many_tags" options="{'no_create': True}" invisible="way == 'key'" required="way != 'key'"/>
                <field name="connectors" placeholder="https://mcp.example.com/mcp" invisible="way == 'key'"/>
            </field>
            <field name="operator_id" position="attributes"><attribute name="invisible">way != 'key'</attribute></field>
            <field name="days" position="attributes"><attribute name="invisible">way != 'key'</attribute></field>
            <button name="action_connect" position="attributes"><attribute name="invisible">way != 'key'</attribute></button>
            <button name="action_connect" position="after">
                <button name="action_connect" type="object" string="Create and Show the Address" class="btn-primary" invisible="way == 'key'"/>
            </button>
        </field>
    </record>
</odoo>
