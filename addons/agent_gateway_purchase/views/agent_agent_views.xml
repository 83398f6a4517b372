<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_agent_form" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="inherit_id" ref="agent_gateway.view_agent_form"/>
        <field name="arch" type="xml">
            <xpath expr="//group[@name='limits']" position="inside">
                <group name="purchases" string="Requests for Quotation">
                    <field name="purchase_max_amount" string="Untaxed Amount"/>
                    <field name="purchase_max_quantity" string="Quantity"/>
                    <field name="purchase_propose_prices" string="Propose Prices"/>
                </group>
            </xpath>
        </field>
    </record>
</odoo>
