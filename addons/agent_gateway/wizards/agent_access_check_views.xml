<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_access_check" model="ir.ui.view">
        <field name="model">agent.access.check</field>
        <field name="arch" type="xml">
            <form edit="0" class="o_agent_wrapped">
                <notebook>
                    <page name="urgent" string="To Fix">
                        <div class="alert alert-success mt-3" role="status" invisible="urgent_ids">
                            All that the policy grants worked when it was tried.
                        </div>
                        <field name="urgent_ids" invisible="not urgent_ids">
                            <list no_open="1" limit="100">
                                <field name="kind" widget="badge" decoration-danger="kind == 'missing'" decoration-warning="kind != 'missing'"/>
                                <field name="subject" width="300px" class="text-break"/>
                                <field name="advice"/>
                            </list>
                        </field>
                    </page>
                    <page name="other" string="For Information" invisible="not other_ids">
                        <field name="other_ids">
                            <list no_open="1" limit="40">
                                <field name="kind" widget="badge"/>
                                <field name="subject" width="300px" class="text-break"/>
                                <field name="advice"/>
                            </list>
                        </field>
                    </page>
                </notebook>
                <footer>
                    <button special="cancel" string="Close" class="btn-primary"/>
                </footer>
            </form>
        </field>
    </record>
</odoo>
