<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="category_gateway" model="ir.module.category">
        <field name="name">Agent Gateway</field>
        <field name="sequence">90</field>
    </record>
    <record id="category_approvals" model="ir.module.category">
        <field name="name">Agent Proposals</field>
        <field name="sequence">91</field>
    </record>

    <!-- For people -->
    <record id="group_approver" model="res.groups">
        <field name="name">Approver</field>
        <field name="comment">Decides on agents' proposals, where they could make the change themselves.</field>
        <field name="implied_ids" eval="[Command.link(ref('base.group_user'))]"/>
    </record>
    <record id="group_auditor" model="res.groups">
        <field name="name">Auditor</field>
        <field name="comment">Reads and verifies the audit.</field>
        <field name="implied_ids" eval="[Command.link(ref('base.group_user'))]"/>
    </record>
    <record id="group_admin" model="res.groups">
        <field name="name">Administrator</field>
        <field name="comment">Pauses agents and manages their keys. Changing a policy takes a settings administrator.</field>
        <field name="implied_ids" eval="[Command.link(ref('group_auditor'))]"/>
    </record>
    <record id="base.group_system" model="res.groups">
        <field name="implied_ids" eval="[Command.link(ref('group_admin'))]"/>
    </record>
    <function model="res.groups" name="_file_agent_gateway_groups"/>

    <!-- For agents' users. Each addon adds the supporting rights of its tools to these. -->
    <record id="group_agent_read" model="res.groups">
        <field name="name">Agent: read</field>
        <field name="comment">Given to an agent's user by its tools. Not for people.</field>
    </record>
    <record id="group_agent_draft" model="res.groups">
        <field name="name">Agent: draft</field>
        <field name="comment">Given to an agent's user by its tools. Not for people.</field>
    </record>
</odoo>
