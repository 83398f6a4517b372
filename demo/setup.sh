#!/bin/sh
# Builds the demo database for docker-compose.yml, or upgrades its addons if it exists.
# The arguments are the command that starts Odoo. DEMO_DATA is Odoo's data folder.
set -eu
cd "$(dirname "$0")/.."

apps=$(paste -s -d , demo/apps.txt)
addons=agent_gateway,agent_gateway_sale,agent_gateway_sale_stock

if [ ! -e "$DEMO_DATA/demo.json" ]; then
    "$@" server -d "$DEMO_DB" -i "$apps" --smtp= --stop-after-init --no-http
    "$@" shell -d "$DEMO_DB" --no-http < demo/offline.py
fi
"$@" server -d "$DEMO_DB" -i "$addons" -u "$addons" --stop-after-init --no-http

details=$("$@" shell -d "$DEMO_DB" --no-http < demo/populate.py)
umask 077
printf '%s\n' "$details" > "$DEMO_DATA/demo.json"
