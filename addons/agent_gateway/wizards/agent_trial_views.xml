<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_trial" model="ir.ui.view">
        <field name="model">agent.trial</field>
        <field name="arch" type="xml">
            <form>
                <p class="text-muted">See exactly what this agent would get. The call counts against its quotas, and the audit records it under your name.</p>
                <field name="agent_id" invisible="1"/>
                <field name="granted_tools" invisible="1"/>
                <group>
                    <group>
                        <field name="tool" required="1" widget="filterable_selection" options="{'whitelist_fname': 'granted_tools'}"/>
                        <field name="arguments" class="font-monospace"/>
                    </group>
                    <group>
                        <field name="key_id" placeholder="As with a new key" options="{'no_create': True, 'no_open': True}"/>
                        <field name="company_id" context="{'allowed_company_ids': own_company_ids}" invisible="key_id" required="not key_id" options="{'no_create': True, 'no_open': True}"/>
                        <field name="operator_id" context="{'allowed_company_ids': own_company_ids}" invisible="key_id" placeholder="Nobody in particular" options="{'no_create': True, 'no_open': True}"/>
                    </group>
                </group>
                <div class="alert alert-warning" role="alert" invisible="key_id or not widens">This agent has had keys that act for one person. Without an operator it sees all that its policy allows.</div>
                <group invisible="not guide">
                    <field name="guide" class="text-muted"/>
                </group>
                <footer>
                    <button name="action_try" type="object" string="Try" class="btn-primary"/>
                    <button special="cancel" string="Close"/>
                </footer>
            </form>
        </field>
    </record>
    <record id="action_trial" model="ir.actions.act_window">
        <field name="name">Try a Tool</field>
        <field name="res_model">agent.trial</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
</odoo>
