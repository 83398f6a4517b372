#!/bin/sh
# Builds the demo database for docker-compose.yml, or upgrades its addons if it exists.
# The arguments are the command that starts Odoo. DEMO_DATA is Odoo's data folder.
set -eu
cd "$(dirname "$0")/.."

apps=$(paste -s -d , demo/apps.txt)
addons=agent_gateway,agent_gateway_oauth

# Each step leaves a mark, so that a later start does not install anything a second time.
if [ ! -e "$DEMO_DATA/apps.done" ]; then
    "$@" server -d "$DEMO_DB" -i "$apps" --smtp= --stop-after-init --no-http
    touch "$DEMO_DATA/apps.done"
fi
if [ ! -e "$DEMO_DATA/addons.done" ]; then
    "$@" shell -d "$DEMO_DB" --no-http < demo/offline.py
    "$@" server -d "$DEMO_DB" -i "$addons" --stop-after-init --no-http
    touch "$DEMO_DATA/addons.done"
else
    "$@" server -d "$DEMO_DB" -i "$addons" -u "$addons" --stop-after-init --no-http
fi

details=$("$@" shell -d "$DEMO_DB" --no-http < demo/populate.py)
umask 077
printf '%s\n' "$details" > "$DEMO_DATA/demo.json"
