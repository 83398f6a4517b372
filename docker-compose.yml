# The demo on Odoo 18, with well-known passwords and every port on loopback.
#
#   docker compose up --wait                                 the first start takes a few minutes
#   docker compose exec odoo cat /var/lib/odoo/demo.json     logins and the agents' keys
#
# Odoo is then at http://127.0.0.1:8069, and MCP at http://127.0.0.1:8765/mcp, where a client signs
# in or sends a key as the bearer token.
name: odoo-agent-gateway

x-odoo: &odoo
  build: {context: ., target: odoo}
  environment:
    HOST: db
    USER: odoo
    PASSWORD: ${POSTGRES_PASSWORD:-odoo}
    DEMO_DB: demo
    DEMO_DATA: /var/lib/odoo
    DEMO_URL: http://127.0.0.1:${ODOO_PORT:-8069}
  volumes:
    - odoo-data:/var/lib/odoo
    - ./odoo.conf:/etc/odoo/odoo.conf:ro
    - ./addons:/mnt/extra-addons:ro
    - ./demo:/mnt/demo:ro

services:
  db:
    image: postgres:16
    environment:
      POSTGRES_DB: postgres
      POSTGRES_USER: odoo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-odoo}
    volumes:
      - db-data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=odoo, --dbname=postgres]
      interval: 3s
      retries: 20

  setup:
    <<: *odoo
    # The image's entry point adds the database connection to each Odoo command.
    entrypoint: [sh, /mnt/demo/setup.sh, /entrypoint.sh, odoo]
    command: []
    depends_on:
      db: {condition: service_healthy}

  odoo:
    <<: *odoo
    command: [odoo, --database=demo]
    depends_on:
      setup: {condition: service_completed_successfully}
    ports:
      - 127.0.0.1:${ODOO_PORT:-8069}:8069
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8069/web/health"]
      interval: 5s
      start_period: 60s

  bridge:
    build: {context: ., target: bridge}
    command:
      - serve
      - --http=0.0.0.0:8765
      - --public-url=http://127.0.0.1:${BRIDGE_PORT:-8765}/mcp
      - --allow-host=bridge  # Its name for other containers.
    environment:
      ODOO_URL: http://odoo:8069
      ODOO_DB: demo
    depends_on:
      odoo: {condition: service_healthy}
    ports:
      - 127.0.0.1:${BRIDGE_PORT:-8765}:8765
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8765))"]
      interval: 5s
      start_period: 20s

volumes:
  db-data:
  odoo-data:
