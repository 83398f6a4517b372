<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_agent_form" model="ir.ui.view">
        <field name="model">agent.agent</field>
        <field name="inherit_id" ref="agent_gateway.view_agent_form"/>
        <field name="arch" type="xml">
            <page name="keys" position="after">
                <page name="sign_in" string="Sign-In">
                    <group>
                        <field name="sign_in_group_ids" widget="many2many_tags" options="{'no_create': True}" placeholder="Nobody"/>
                    </group>
                    <p class="text-muted">Each person gets the daily quotas for themselves. Their connections are listed under Keys.</p>
                    <button name="action_connector" type="object" string="Show the Connector" class="btn-secondary"/>
                </page>
            </page>
            <xpath expr="//field[@name='key_ids']//field[@name='client']" position="attributes">
                <attribute name="optional">show</attribute>
            </xpath>
        </field>
    </record>
</odoo>
