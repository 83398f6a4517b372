# The two images of docker-compose.yml.

FROM odoo:18.0 AS odoo
USER root
COPY addons/requirements.txt /tmp/requirements.txt
RUN pip3 install --no-cache-dir --break-system-packages --requirement /tmp/requirements.txt
USER odoo

FROM python:3.12-slim AS bridge
COPY requirements/client.txt /tmp/constraints.txt
COPY bridge /tmp/bridge
RUN pip install --no-cache-dir --constraint /tmp/constraints.txt /tmp/bridge
USER nobody
ENTRYPOINT ["odoo-agent-bridge"]
