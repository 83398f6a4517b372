<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_order_form" model="ir.ui.view">
        <field name="model">sale.order</field>
        <field name="inherit_id" ref="sale.view_order_form"/>
        <field name="arch" type="xml">
            <group name="partner_details" position="inside">
                <field name="agent_name" invisible="not agent_name"/>
                <field name="agent_shows_discount" invisible="1" groups="!sale.group_discount_per_so_line"/>
            </group>
            <xpath expr="//field[@name='order_line']/list//field[@name='product_uom_qty']" position="before">
                <field name="agent_customer_code" width="120px" column_invisible="not parent.agent_name"/>
            </xpath>
            <!-- An agent can give a discount while the setting Discounts hides that column. -->
            <xpath expr="//field[@name='order_line']/list//field[@name='discount']" position="after">
                <field name="discount" groups="!sale.group_discount_per_so_line" width="90px" column_invisible="not parent.agent_shows_discount"/>
            </xpath>
        </field>
    </record>

    <record id="view_order_list" model="ir.ui.view">
        <field name="model">sale.order</field>
        <field name="inherit_id" ref="sale.sale_order_tree"/>
        <field name="arch" type="xml">
            <field name="user_id" position="after">
                <field name="agent_name" string="Agent" optional="show"/>
            </field>
        </field>
    </record>

    <record id="view_order_search" model="ir.ui.view">
        <field name="model">sale.order</field>
        <field name="inherit_id" ref="sale.view_sales_order_filter"/>
        <field name="arch" type="xml">
            <field name="user_id" position="after">
                <field name="agent_name" string="Agent"/>
            </field>
            <filter name="my_sale_orders_filter" position="before">
                <filter name="by_agent" string="Drafted by an Agent" domain="[('agent_name', '!=', False)]"/>
                <separator/>
            </filter>
            <filter name="salesperson" position="after">
                <filter name="group_agent" string="Agent" context="{'group_by': 'agent_name'}"/>
            </filter>
        </field>
    </record>
</odoo>
