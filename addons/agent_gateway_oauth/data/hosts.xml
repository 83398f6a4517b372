<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- Without forcecreate, an upgrade would fill a list that its administrator has emptied. -->
    <record id="hosts" model="ir.config_parameter" forcecreate="0">
        <field name="key">agent_gateway_oauth.hosts</field>
        <field name="value">claude.ai claude.com chatgpt.com *.consent.azure-apim.net www.cursor.com vscode.dev insiders.vscode.dev localhost 127.0.0.1 [::1]</field>
    </record>
</odoo>
