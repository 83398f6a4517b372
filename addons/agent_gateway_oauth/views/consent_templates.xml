<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <template id="consent" name="Consent to a Connection">
        <html t-att-lang="lang.replace('_', '-')">
            <head>
                <meta charset="utf-8"/>
                <meta name="viewport" content="width=device-width, initial-scale=1"/>
                <title>Connect to Odoo</title>
                <link rel="stylesheet" href="/agent_gateway_oauth/static/src/consent.css"/>
            </head>
            <body>
                <form method="post">
                    <input type="hidden" name="csrf_token" t-att-value="csrf_token"/>
                    <t t-if="problem">
                        <h1>Nothing was connected</h1>
                        <p role="alert" t-out="problem"/>
                        <p t-if="detail" class="quiet" t-out="detail"/>
                    </t>
                    <t t-else="">
                        <h1>Let this program use Odoo for you?</h1>
                        <dl>
                            <dt>Program</dt>
                            <dd>
                                <bdi t-out="client.name"/>
                                <small t-if="publisher">Described by: <t t-out="publisher.host"/></small>
                                <small t-elif="client.kind == 'dynamic'">It chose this name itself.</small>
                            </dd>
                            <dt>Returns to</dt>
                            <dd>
                                <t t-out="back.host"/>
                                <small t-if="back.is_loopback">This is your own computer. Go on only if you have just started this from a program there.</small>
                            </dd>
                            <dt>Acts for</dt>
                            <dd><t t-out="person.name"/><small t-out="person.login"/></dd>
                        </dl>
                        <h2 t-if="len(offers) > 1">Choose the agent</h2>
                        <fieldset t-foreach="offers" t-as="offer">
                            <t t-set="agent" t-value="offer[0]"/>
                            <input type="radio" name="agent" t-attf-id="agent_{{ agent.id }}" t-att-value="agent.id" t-att-checked="offer_first"/>
                            <label t-attf-for="agent_{{ agent.id }}" t-out="agent.name"/>
                            <div>
                                <input type="hidden" t-attf-name="revision_{{ agent.id }}" t-att-value="agent.revision"/>
                                <label t-attf-for="company_{{ agent.id }}">Company</label>
                                <select t-attf-id="company_{{ agent.id }}" t-attf-name="company_{{ agent.id }}">
                                    <option t-foreach="offer[1]" t-as="company" t-att-value="company.id" t-att-selected="company == person.company_id" t-out="company.name"/>
                                </select>
                                <t t-call="agent_gateway.page"><t t-set="sections" t-value="offer[2]"/></t>
                            </div>
                        </fieldset>
                        <p class="quiet">You can end this at any time: open your preferences in Odoo, then My Connections.</p>
                    </t>
                    <footer t-if="may_cancel">
                        <button t-if="not problem" name="decision" value="allow" class="primary">Allow</button>
                        <button name="decision" value="deny">Cancel</button>
                    </footer>
                </form>
            </body>
        </html>
    </template>
</odoo>
