<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_connection_list" model="ir.ui.view">
        <field name="model">agent.key</field>
        <field name="arch" type="xml">
            <list create="0" delete="0" decoration-muted="state != 'active'">
                <field name="client"/>
                <field name="operator_id" string="Person" column_invisible="context.get('own_connections')"/>
                <field name="agent_id"/>
                <field name="company_id"/>
                <field name="create_date" string="Connected"/>
                <field name="last_used"/>
                <field name="renewed_at" optional="hide"/>
                <field name="rows_left" invisible="not is_live" decoration-danger="not rows_left"/>
                <field name="writes_left" invisible="not is_live"/>
                <field name="state" widget="badge" decoration-success="state == 'active'" decoration-danger="state == 'unusable'"/>
                <button name="action_disconnect" type="object" string="Revoke" invisible="not is_live"
                        confirm="Its calls are refused from now on, and its waiting proposals are cancelled."/>
            </list>
        </field>
    </record>

    <record id="view_connection_form" model="ir.ui.view">
        <field name="model">agent.key</field>
        <field name="arch" type="xml">
            <form create="0" edit="0" delete="0" duplicate="0">
                <header>
                    <button name="action_disconnect" type="object" string="Revoke" invisible="not is_live"
                            confirm="Its calls are refused from now on, and its waiting proposals are cancelled."/>
                </header>
                <div class="alert alert-warning" role="status" invisible="not problem"><field name="problem"/></div>
                <sheet>
                    <group>
                        <group>
                            <field name="client"/>
                            <field name="operator_id" string="Person" options="{'no_open': True}"/>
                            <field name="agent_id" options="{'no_open': True}"/>
                            <field name="company_id" options="{'no_open': True}"/>
                            <field name="state"/>
                        </group>
                        <group>
                            <field name="create_date" string="Connected"/>
                            <field name="last_used"/>
                            <field name="renewed_at"/>
                            <field name="rows_left" invisible="not is_live"/>
                            <field name="writes_left" invisible="not is_live"/>
                        </group>
                    </group>
                    <separator string="What Was Allowed" invisible="not consent"/>
                    <p class="text-muted" invisible="not consent">This is the text of the consent page. The agent's policy may have changed since.</p>
                    <field name="consent" invisible="not consent"/>
                </sheet>
            </form>
        </field>
    </record>

    <record id="view_connection_kanban" model="ir.ui.view">
        <field name="model">agent.key</field>
        <field name="arch" type="xml">
            <kanban create="0">
                <templates>
                    <t t-name="card">
                        <div class="d-flex justify-content-between">
                            <field name="client" class="fw-bold"/>
                            <field name="state" widget="badge" decoration-success="state == 'active'"/>
                        </div>
                        <field name="operator_id"/>
                        <field name="agent_id"/>
                        <field name="company_id"/>
                        <field name="create_date"/>
                        <button name="action_disconnect" type="object" string="Revoke" class="btn btn-secondary btn-sm align-self-start mt-2" invisible="not is_live"
                                confirm="Its calls are refused from now on, and its waiting proposals are cancelled."/>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="view_connection_search" model="ir.ui.view">
        <field name="model">agent.key</field>
        <field name="arch" type="xml">
            <search>
                <field name="client"/>
                <field name="operator_id" string="Person"/>
                <field name="agent_id"/>
                <filter name="open" string="Not Revoked" domain="[('revoked', '=', False)]"/>
            </search>
        </field>
    </record>

    <record id="action_my_connections" model="ir.actions.act_window">
        <field name="name">My Connections</field>
        <field name="res_model">agent.key</field>
        <field name="path">agent-connections</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="domain">[('client', '!=', False), ('operator_id', '=', uid)]</field>
        <field name="context">{'own_connections': True}</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">No program acts for you</p>
            <p>One appears here when you sign in to Odoo from an AI client.</p>
        </field>
    </record>
    <record id="action_connections" model="ir.actions.act_window">
        <field name="name">Connections</field>
        <field name="res_model">agent.key</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="domain">[('client', '!=', False)]</field>
        <field name="context">{'search_default_open': 1}</field>
    </record>
    <menuitem id="menu_my_connections" parent="agent_gateway.menu_root" action="action_my_connections" sequence="40"/>
    <menuitem id="menu_connections" parent="agent_gateway.menu_configuration" action="action_connections" sequence="30"/>

    <record id="view_preferences" model="ir.ui.view">
        <field name="model">res.users</field>
        <field name="inherit_id" ref="base.view_users_form_simple_modif"/>
        <field name="arch" type="xml">
            <xpath expr="//notebook" position="inside">
                <page name="agent_connections" string="Connections">
                    <p>AI clients that you have let use Odoo for you.</p>
                    <button name="action_agent_connections" type="object" string="My Connections" class="btn-secondary"/>
                </page>
            </xpath>
        </field>
    </record>
</odoo>
