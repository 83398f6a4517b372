<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="view_connector" model="ir.ui.view">
        <field name="model">agent.connector</field>
        <field name="arch" type="xml">
            <form edit="0">
                <div class="alert alert-warning" role="status" invisible="not is_trial">
                    No connector address is set, so this works on one computer only. For a hosted client, put the bridge behind HTTPS and enter its address in Settings.
                </div>
                <h4>1. Run the bridge, once for the whole company</h4>
                <field name="serve_command" widget="agent_command"/>
                <h4 class="mt-3">2. Check it</h4>
                <field name="doctor_command" widget="agent_command"/>
                <h4 class="mt-3">3. Add this address to the client</h4>
                <field name="address" widget="agent_command"/>
                <notebook>
                    <page name="claude" string="claude.ai">
                        <p>Under Settings, Connectors, add a custom connector with the address. Leave the client ID and secret empty. Each person then chooses Connect.</p>
                    </page>
                    <page name="chatgpt" string="ChatGPT">
                        <p>In the workspace's settings, turn developer mode on and create an app. Enter the address as its MCP server, with OAuth as its authentication.</p>
                    </page>
                    <page name="copilot" string="Copilot Studio">
                        <p>On the agent's Tools page, add a new Model Context Protocol tool. Enter the address, and choose OAuth 2.0 with dynamic discovery.</p>
                    </page>
                    <page name="vs_code" string="VS Code">
                        <p>Run the command MCP: Add Server, choose HTTP and enter the address. The sign-in opens when the server starts.</p>
                    </page>
                    <page name="claude_code" string="Claude Code">
                        <p>Run this in a terminal. Then type /mcp in Claude Code to sign in.</p>
                        <field name="claude_code_command" widget="agent_command"/>
                    </page>
                </notebook>
                <footer>
                    <button special="cancel" string="Done" class="btn-primary"/>
                </footer>
            </form>
        </field>
    </record>
</odoo>
