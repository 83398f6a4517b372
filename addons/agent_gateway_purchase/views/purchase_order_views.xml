<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_order_form" model="ir.ui.view">
        <field name="model">purchase.order</field>
        <field name="inherit_id" ref="purchase.purchase_order_form"/>
        <field name="arch" type="xml">
            <field name="partner_ref" position="after">
                <field name="agent_name" invisible="not agent_name"/>
            </field>
        </field>
    </record>

    <record id="view_order_search" model="ir.ui.view">
        <field name="model">purchase.order</field>
        <field name="inherit_id" ref="purchase.view_purchase_order_filter"/>
        <field name="arch" type="xml">
            <filter name="my_purchases" position="before">
                <filter name="by_agent" string="Drafted by an Agent" domain="[('agent_name', '!=', False)]"/>
                <separator/>
            </filter>
        </field>
    </record>
</odoo>
