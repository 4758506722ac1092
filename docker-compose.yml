x-krxreview: &krxreview
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://postgres@//var/run/postgresql/krxreview
    REDIS_URL: redis://redis:6379/0
    KRXREVIEW_PUBLIC_URL: ${KRXREVIEW_PUBLIC_URL:-http://localhost:8000}
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
  volumes:
    - data:/data
    - postgres-socket:/var/run/postgresql
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *krxreview
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["8000:8000"]

  worker:
    <<: *krxreview
    command: [worker]

  postgres:
    image: postgres:17
    restart: unless-stopped
    # No network at all, and so no default password: only the holders of its socket's volume can reach it.
    network_mode: none
    environment:
      POSTGRES_DB: krxreview
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres:/var/lib/postgresql/data
      - postgres-socket:/var/run/postgresql
    healthcheck:
      # Over TCP, which the temporary server of the first start does not answer.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
  postgres-socket:
