<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <!-- Reading needs no rule here: Odoo's global rules hold it to the key's company, and a rule
         of this group would only widen those of a sales group that an admin adds. -->
    <record id="rule_order_draft" model="ir.rule">
        <field name="name">Agents create only drafts, in their key's company</field>
        <field name="model_id" ref="sale.model_sale_order"/>
        <field name="groups" eval="[Command.link(ref('agent_gateway.group_agent_draft'))]"/>
        <field name="domain_force">[('state', '=', 'draft'), ('company_id', 'in', company_ids)]</field>
        <field name="perm_read" eval="False"/>
        <field name="perm_write" eval="False"/>
        <field name="perm_unlink" eval="False"/>
    </record>
    <record id="rule_line_draft" model="ir.rule">
        <field name="name">Agents create lines only on drafts, in their key's company</field>
        <field name="model_id" ref="sale.model_sale_order_line"/>
        <field name="groups" eval="[Command.link(ref('agent_gateway.group_agent_draft'))]"/>
        <field name="domain_force">[('state', '=', 'draft'), ('company_id', 'in', company_ids)]</field>
        <field name="perm_read" eval="False"/>
        <field name="perm_write" eval="False"/>
        <field name="perm_unlink" eval="False"/>
    </record>
</odoo>
