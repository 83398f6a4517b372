<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="group_agent" model="res.groups">
        <field name="name">Agent: tickets</field>
    </record>
</odoo>
