<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_settings" model="ir.ui.view">
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="base.res_config_settings_view_form"/>
        <field name="arch" type="xml">
            <xpath expr="//form" position="inside">
                <app name="agent_gateway" string="Agents" data-string="Agents">
                    <block title="Stop Switches" name="agent_switches">
                        <setting help="Agents can still read. No draft or proposal is made, and none is applied.">
                            <field name="agent_stop_writes"/>
                        </setting>
                        <setting help="Every agent's calls are refused.">
                            <field name="agent_stop_calls"/>
                        </setting>
                    </block>
                    <block title="Limits" name="agent_limits">
                        <setting company_dependent="1" help="For all of this company's keys together. 0 sets no limit.">
                            <field name="agent_calls_per_minute"/>
                        </setting>
                        <setting help="Seconds that one database query of a call may take.">
                            <field name="agent_timeout_seconds"/>
                        </setting>
                        <setting help="Days until closed proposals, and the values that agents replaced, are removed. 0 keeps them for ever. The audit stays.">
                            <field name="agent_retention_days"/>
                        </setting>
                    </block>
                </app>
            </xpath>
        </field>
    </record>
    <record id="action_settings" model="ir.actions.act_window">
        <field name="name">Settings</field>
        <field name="res_model">res.config.settings</field>
        <field name="view_mode">form</field>
        <field name="context">{'module': 'agent_gateway', 'bin_size': False}</field>
    </record>
    <menuitem id="menu_settings" parent="menu_configuration" action="action_settings" sequence="10" groups="base.group_system"/>
</odoo>
