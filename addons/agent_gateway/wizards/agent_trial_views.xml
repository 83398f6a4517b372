<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_trial" model="ir.ui.view">
        <field name="model">agent.trial</field>
        <field name="arch" type="xml">
            <form>
                <p class="text-muted">See exactly what this agent would get. The call counts against its quotas, and the audit records it under your name.</p>
                <field name="agent_id" invisible="1"/>
                <field name="granted_tools" invisible="1"/>
                <field name="model_choices" invisible="1"/>
                <field name="field_choices" invisible="1"/>
                <group>
                    <group>
                        <field name="tool" required="1" widget="filterable_selection" options="{'whitelist_fname': 'granted_tools'}"/>
                        <field name="model" widget="agent_choice" options="{'choices': 'model_choices'}" invisible="not takes or ' model ' not in takes"/>
                    </group>
                    <group>
                        <field name="key_id" placeholder="As with a new key" options="{'no_create': True, 'no_open': True}"/>
                        <field name="company_id" context="{'allowed_company_ids': own_company_ids}" invisible="key_id" required="not key_id" options="{'no_create': True, 'no_open': True}"/>
                        <field name="operator_id" context="{'allowed_company_ids': own_company_ids}" invisible="key_id" placeholder="Nobody in particular" options="{'no_create': True, 'no_open': True}"/>
                    </group>
                </group>
                <div class="alert alert-warning" role="alert" invisible="key_id or not widens">This agent has had keys that act for one person. Without an operator it sees all that its policy allows.</div>
                <field name="guide" class="text-muted w-100" invisible="not guide"/>
                <group invisible="not model or not takes or ' domain ' not in takes">
                    <field name="domain" widget="domain" options="{'model': 'model'}"/>
                </group>
                <field name="value_ids" invisible="not model or not takes or ' values ' not in takes">
                    <list editable="bottom">
                        <control><create string="Add a value"/></control>
                        <field name="field" widget="agent_choice" options="{'choices': 'parent.field_choices'}" required="1"/>
                        <field name="value" string="New Value"/>
                    </list>
                </field>
                <field name="line_ids" invisible="not takes or ' lines ' not in takes">
                    <list editable="bottom">
                        <field name="name" string="Product" required="1"/>
                        <field name="quantity"/>
                        <field name="discount"/>
                    </list>
                </field>
                <field name="argument_ids" invisible="not argument_ids">
                    <list editable="bottom" create="0" delete="0">
                        <field name="name" string="Argument" readonly="1" force_save="1"/>
                        <field name="value" width="300px"/>
                        <field name="hint" readonly="1" force_save="1" widget="text" class="text-muted"/>
                    </list>
                </field>
                <group invisible="not tool">
                    <field name="arguments" class="font-monospace"/>
                </group>
                <footer>
                    <button name="action_try" type="object" string="Try" class="btn-primary" invisible="is_rehearsal"/>
                    <button name="action_try" type="object" string="Rehearse" class="btn-primary" invisible="not is_rehearsal"/>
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
