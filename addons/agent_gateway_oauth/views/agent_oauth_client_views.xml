<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_client_list" model="ir.ui.view">
        <field name="model">agent.oauth.client</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
                <field name="kind"/>
                <field name="identifier"/>
                <field name="create_date" string="Since"/>
            </list>
        </field>
    </record>

    <record id="view_client_form" model="ir.ui.view">
        <field name="model">agent.oauth.client</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="action_new_secret" type="object" string="New Secret" invisible="kind != 'manual'"
                            confirm="From now on the client must send the new secret."/>
                </header>
                <sheet>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <group>
                        <field name="name" readonly="kind == 'document'"/>
                        <field name="identifier" widget="CopyClipboardChar" force_save="1"/>
                        <field name="kind"/>
                        <field name="sender" invisible="not sender"/>
                        <field name="redirect_uris" required="1" readonly="kind != 'manual'"/>
                    </group>
                    <p class="text-muted" invisible="secret_hash">This client has no secret, and needs none.</p>
                    <p class="text-muted">Archiving or deleting a client revokes its connections.</p>
                </sheet>
            </form>
        </field>
    </record>

    <record id="view_client_search" model="ir.ui.view">
        <field name="model">agent.oauth.client</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <filter name="archived" string="Archived" domain="[('active', '=', False)]"/>
            </search>
        </field>
    </record>

    <record id="action_clients" model="ir.actions.act_window">
        <field name="name">Clients</field>
        <field name="res_model">agent.oauth.client</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">No client yet</p>
            <p>Most register themselves. Add one here only if it asks you for a client ID.</p>
        </field>
    </record>
    <menuitem id="menu_clients" parent="agent_gateway.menu_configuration" action="action_clients" sequence="35" groups="base.group_system"/>
</odoo>
