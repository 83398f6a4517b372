<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_connect" model="ir.ui.view">
        <field name="model">agent.connect</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <group>
                        <field name="preset" widget="radio"/>
                        <field name="role_ids" nolabel="1" colspan="2">
                            <list editable="bottom">
                                <control><create string="Add a further role"/></control>
                                <field name="preset"/>
                            </list>
                        </field>
                    </group>
                    <group>
                        <field name="name" required="1"/>
                        <field name="company_id" context="{'allowed_company_ids': own_company_ids}" options="{'no_create': True, 'no_open': True}"/>
                        <field name="operator_id" context="{'allowed_company_ids': own_company_ids}" placeholder="Nobody in particular" options="{'no_create': True, 'no_open': True}"/>
                        <field name="days"/>
                        <field name="description" nolabel="1" colspan="2" class="text-muted"/>
                    </group>
                </group>
                <div class="alert alert-warning mb-0" role="status" invisible="not lacks_approver">
                    <p>Nobody in this company is in the Approver group yet. A proposal that its operator cannot decide, such as a price, would wait in vain.</p>
                    <div class="d-flex gap-3 align-items-baseline">
                        <label for="new_approver_ids" class="fw-bold text-nowrap"/>
                        <field name="new_approver_ids" context="{'allowed_company_ids': own_company_ids}" widget="many2many_tags" class="flex-grow-1 mb-0" options="{'no_create': True}"/>
                    </div>
                </div>
                <div class="alert alert-warning mt-2 mb-0" role="status" invisible="not operator_warning">
                    <field name="operator_warning"/>
                </div>
                <field name="page" class="w-100"/>
                <footer>
                    <button name="action_connect" type="object" string="Create and Show the Key" class="btn-primary"/>
                    <button special="cancel" string="Cancel"/>
                </footer>
            </form>
        </field>
    </record>
    <record id="action_connect" model="ir.actions.act_window">
        <field name="name">Connect an Agent</field>
        <field name="res_model">agent.connect</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>
</odoo>
