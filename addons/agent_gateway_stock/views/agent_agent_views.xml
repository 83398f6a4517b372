<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_agent_form" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="inherit_id" ref="agent_gateway.view_agent_form"/>
        <field name="arch" type="xml">
            <xpath expr="//group[@name='scope']/field[@name='company_ids']" position="after">
                <field name="warehouse_ids" widget="many2many_tags" placeholder="All of the company's"
                       domain="[('company_id', 'in', company_ids)]" options="{'no_create': True}"/>
            </xpath>
        </field>
    </record>
</odoo>
