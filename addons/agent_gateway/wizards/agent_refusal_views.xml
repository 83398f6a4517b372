<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_refusal_list" model="ir.ui.view">
        <field name="model">agent.refusal</field>
        <field name="arch" type="xml">
            <list create="0" edit="0" delete="0" export_xlsx="0" default_order="id" class="o_agent_wrapped">
                <field name="last" width="170px"/>
                <field name="times" width="70px"/>
                <field name="words"/>
                <field name="is_allowed" invisible="not is_allowed" width="80px"/>
                <button name="action_allow" type="object" string="Allow This" class="btn-secondary" groups="base.group_system" invisible="not wanted"
                        confirm="This changes the agent's policy from its next call. A tool brings the rules that it needs."/>
            </list>
        </field>
    </record>
    <record id="view_refusal_kanban" model="ir.ui.view">
        <field name="model">agent.refusal</field>
        <field name="arch" type="xml">
            <kanban create="0" edit="0" delete="0" can_open="0" default_order="id">
                <field name="wanted"/>
                <field name="is_allowed"/>
                <templates>
                    <t t-name="card">
                        <field name="words"/>
                        <footer class="pt-2 gap-2">
                            <span class="text-muted"><field name="times"/> × · <field name="last"/></span>
                            <span class="badge text-bg-success ms-auto" invisible="not is_allowed">Allowed</span>
                            <button name="action_allow" type="object" string="Allow This" class="btn btn-secondary btn-sm ms-auto" groups="base.group_system" invisible="not wanted"
                                    confirm="This changes the agent's policy from its next call. A tool brings the rules that it needs."/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>
    <record id="action_refusals" model="ir.actions.server">
        <field name="name">Recent Refusals</field>
        <field name="model_id" ref="model_agent_refusal"/>
        <field name="state">code</field>
        <field name="code">action = model._open(env.context["active_id"])</field>
    </record>
</odoo>
