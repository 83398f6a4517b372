<odoo>
    <!-- Units, pricelists, discounts and delivery addresses are switched on. -->
    <record id="base.group_user" model="res.groups">
        <field name="implied_ids" eval="[
            Command.link(ref('uom.group_uom')),
            Command.link(ref('product.group_product_pricelist')),
            Command.link(ref('sale.group_discount_per_so_line')),
            Command.link(ref('account.group_delivery_invoice_address')),
        ]"/>
    </record>

    <record id="partner_form" model="ir.ui.view">
        <field name="model">res.partner</field>
        <field name="inherit_id" ref="base.view_partner_form"/>
        <field name="arch" type="xml">
            <xpath expr="//sheet" position="inside">
                <group><field name="x_segment" required="1"/></group>
            </xpath>
        </field>
    </record>
    <record id="order_form" model="ir.ui.view">
        <field name="model">sale.order</field>
        <field name="inherit_id" ref="sale.view_order_form"/>
        <field name="arch" type="xml">
            <xpath expr="//sheet" position="inside">
                <group><field name="x_channel" required="1"/></group>
            </xpath>
        </field>
    </record>
    <record id="purchase_form" model="ir.ui.view">
        <field name="model">purchase.order</field>
        <field name="inherit_id" ref="purchase.purchase_order_form"/>
        <field name="arch" type="xml">
            <xpath expr="//sheet" position="inside">
                <group><field name="x_cost_centre" required="1"/></group>
            </xpath>
        </field>
    </record>
    <record id="ticket_form" model="ir.ui.view">
        <field name="model">helpdesk.ticket</field>
        <field name="inherit_id" ref="helpdesk_mgmt.ticket_view_form"/>
        <field name="arch" type="xml">
            <xpath expr="//sheet" position="inside">
                <group><field name="x_site" required="1"/></group>
            </xpath>
        </field>
    </record>
</odoo>
