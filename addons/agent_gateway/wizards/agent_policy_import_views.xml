<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_policy_import" model="ir.ui.view">
        <field name="model">agent.policy.import</field>
        <field name="arch" type="xml">
            <form>
                <p class="text-muted">The agents that the file names are created or updated, all or none. Other agents and all keys stay as they are.</p>
                <group>
                    <field name="file" filename="filename" required="1" options="{'accepted_file_extensions': '.yaml,.yml'}"/>
                    <field name="filename" invisible="1"/>
                </group>
                <div class="alert alert-danger" role="alert" invisible="not preview or not refused">
                    <field name="preview" class="o_agent_report font-monospace w-100"/>
                </div>
                <div class="alert alert-info" role="status" invisible="not preview or refused">
                    <field name="preview" class="o_agent_report font-monospace w-100"/>
                </div>
                <footer>
                    <button name="action_preview" type="object" string="Preview" class="btn-primary" invisible="preview and not refused"/>
                    <button name="action_import" type="object" string="Import" class="btn-primary" invisible="not preview or refused"/>
                    <button special="cancel" string="Cancel"/>
                </footer>
            </form>
        </field>
    </record>
    <record id="action_policy_import" model="ir.actions.act_window">
        <field name="name">Import a Policy</field>
        <field name="res_model">agent.policy.import</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
</odoo>
