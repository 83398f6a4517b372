<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_access_check" model="ir.ui.view">
        <field name="model">agent.access.check</field>
        <field name="arch" type="xml">
            <form edit="0">
                <div class="alert alert-success" role="status" invisible="finding_ids">
                    The agent's user can do what its policy allows, and holds no other right.
                </div>
                <field name="finding_ids" invisible="not finding_ids">
                    <list no_open="1" limit="100">
                        <field name="kind" widget="badge" decoration-danger="kind == 'missing'" decoration-warning="kind == 'copy'"/>
                        <field name="subject"/>
                        <field name="advice"/>
                    </list>
                </field>
                <footer>
                    <button special="cancel" string="Close" class="btn-primary"/>
                </footer>
            </form>
        </field>
    </record>
</odoo>
