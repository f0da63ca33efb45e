# Two replicas on PostgreSQL, behind Caddy. docs/operating.md has the rest.
# Put POSTGRES_PASSWORD (letters and digits), FRONTDESK_STAFF_KEY and FRONTDESK_PUBLIC_URL in .env, and run
# `docker compose up -d`. An https:// address gets its certificate by itself.
# Back up with `docker compose exec desk frontdesk backup /data`, and copy the file out.
services:
  desk:
    build: .
    env_file: .env
    environment:
      # These win over .env, where a laptop's paths would lead off the volumes.
      FRONTDESK_DATA: /data
      FRONTDESK_MODELS: /models
      FRONTDESK_DATABASE_URL: postgresql://frontdesk:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@database/frontdesk
      FRONTDESK_PUBLIC_URL: ${FRONTDESK_PUBLIC_URL:-http://localhost}
      # Only the proxy can reach a replica, since none publishes a port.
      FRONTDESK_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    volumes:
      - data:/data
      - models:/models
    depends_on:
      database:
        condition: service_healthy
    deploy:
      replicas: 2
    # Passes a stop on while the desk is still starting, and reaps what MCP servers leave behind.
    init: true
    # Requests get 25 seconds to finish, and then alerts 10.
    stop_grace_period: 40s
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: frontdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username frontdesk
      interval: 2s
      retries: 30
    restart: unless-stopped

  proxy:
    image: caddy:2
    environment:
      FRONTDESK_PUBLIC_URL: ${FRONTDESK_PUBLIC_URL:-http://localhost}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./deploy/replicas.Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  certificates:
  data:
  database:
  models:
