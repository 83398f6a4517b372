<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <!-- All of a person's companies, not only the selected ones, so that a link always opens. -->
    <record id="rule_proposal_company" model="ir.rule">
        <field name="name">People see the proposals of their own companies</field>
        <field name="model_id" ref="model_agent_proposal"/>
        <field name="domain_force">[('company_id', 'in', user.company_ids.ids)]</field>
    </record>
    <record id="rule_proposal_approver" model="ir.rule">
        <field name="name">Approvers see the proposals of agents that name them or nobody</field>
        <field name="model_id" ref="model_agent_proposal"/>
        <field name="groups" eval="[Command.link(ref('group_approver'))]"/>
        <field name="domain_force">['|', ('agent_id.approver_ids', '=', False), ('agent_id.approver_ids', 'in', [user.id])]</field>
    </record>
    <record id="rule_proposal_auditor" model="ir.rule">
        <field name="name">Auditors see every agent's proposals</field>
        <field name="model_id" ref="model_agent_proposal"/>
        <field name="groups" eval="[Command.link(ref('group_auditor'))]"/>
        <field name="domain_force">[(1, '=', 1)]</field>
    </record>
    <record id="rule_audit_company" model="ir.rule">
        <field name="name">Auditors see the entries of their own companies, and those of none</field>
        <field name="model_id" ref="model_agent_audit"/>
        <field name="groups" eval="[Command.link(ref('group_auditor'))]"/>
        <field name="domain_force">['|', ('company_ref', '=', False), ('company_ref', 'in', user.company_ids.ids)]</field>
    </record>
    <record id="rule_audit_system" model="ir.rule">
        <field name="name">Settings administrators see every entry, also of deleted companies</field>
        <field name="model_id" ref="model_agent_audit"/>
        <field name="groups" eval="[Command.link(ref('base.group_system'))]"/>
        <field name="domain_force">[(1, '=', 1)]</field>
    </record>
    <record id="rule_partner_agent" model="ir.rule">
        <field name="name">Agents read the contacts of their key's company, and shared ones</field>
        <field name="model_id" ref="base.model_res_partner"/>
        <field name="groups" eval="[Command.link(ref('group_agent_read'))]"/>
        <field name="domain_force">['|', ('company_id', 'in', user.company_ids.browse(company_ids).parent_ids.ids + [False]), ('partner_share', '=', False)]</field>
    </record>
    <record id="rule_trial_own" model="ir.rule">
        <field name="name">The arguments of a trial belong to the person who typed them</field>
        <field name="model_id" ref="model_agent_trial"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
    <record id="rule_decision_own" model="ir.rule">
        <field name="name">A decision dialog belongs to the person who opened it</field>
        <field name="model_id" ref="model_agent_proposal_decision"/>
        <field name="domain_force">[('create_uid', '=', user.id)]</field>
    </record>
</odoo>
