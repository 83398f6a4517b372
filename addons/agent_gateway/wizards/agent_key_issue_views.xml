<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_key_issue" model="ir.ui.view">
        <field name="model">agent.key.issue</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <field name="agent_id" invisible="1"/>
                    <field name="company_id" context="{'allowed_company_ids': own_company_ids}" required="1" domain="[('id', 'in', agent_company_ids)]" options="{'no_create': True, 'no_open': True}"/>
                    <field name="operator_id" context="{'allowed_company_ids': own_company_ids}" placeholder="Nobody in particular" options="{'no_create': True, 'no_open': True}"/>
                    <field name="days"/>
                </group>
                <div class="alert alert-warning" role="alert" invisible="not widens">This agent has had keys that act for one person. Without an operator it sees all that its policy allows.</div>
                <p class="text-muted">Earlier keys keep working until they expire or you revoke them. To replace one, use Rotate under Keys.</p>
                <footer>
                    <button name="action_issue" type="object" string="Issue" class="btn-primary"/>
                    <button special="cancel" string="Cancel"/>
                </footer>
            </form>
        </field>
    </record>
    <record id="action_key_issue" model="ir.actions.act_window">
        <field name="name">Issue a Key</field>
        <field name="res_model">agent.key.issue</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
</odoo>
