<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <menuitem id="menu_root" name="Agents" sequence="200" groups="base.group_user"
              web_icon="agent_gateway,static/description/icon.png"/>
    <menuitem id="menu_configuration" name="Configuration" parent="menu_root" sequence="90" groups="group_admin"/>
</odoo>
