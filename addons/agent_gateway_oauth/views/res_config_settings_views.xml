<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_settings" model="ir.ui.view">
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="agent_gateway.view_settings"/>
        <field name="arch" type="xml">
            <block name="agent_limits" position="after">
                <block title="Sign-In" name="agent_sign_in">
                    <setting help="The bridge's --public-url. Separate several with spaces. While this is empty, only a bridge on loopback works.">
                        <field name="agent_connectors" placeholder="https://mcp.example.com/mcp" class="w-100"/>
                    </setting>
                    <setting help="People are sent back to these hosts only, and clients' metadata is fetched from these only.">
                        <field name="agent_hosts" widget="text" class="w-100"/>
                    </setting>
                    <setting help="For an Odoo that cannot reach the clients' hosts. Clients then register themselves instead.">
                        <field name="agent_no_documents"/>
                    </setting>
                </block>
            </block>
        </field>
    </record>
</odoo>
