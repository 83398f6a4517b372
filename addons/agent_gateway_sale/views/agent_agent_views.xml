<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_agent_form" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="inherit_id" ref="agent_gateway.view_agent_form"/>
        <field name="arch" type="xml">
            <xpath expr="//group[@name='limits']" position="inside">
                <group name="quotations" string="Quotations">
                    <field name="max_discount"/>
                    <field name="max_amount"/>
                    <field name="max_quantity"/>
                    <field name="propose_prices"/>
                    <div colspan="2" class="text-muted">Beyond one of these, a draft waits for a person's approval. An amount or quantity of 0 sets no limit.</div>
                </group>
            </xpath>
        </field>
    </record>
</odoo>
