# Once:  echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
# Then:  docker compose up --detach --scale worker=3
#        docker compose exec service newsrake feeds add https://example.com/
# Further NEWSRAKE_* settings go in .env too.

x-newsrake: &newsrake
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  env_file:
    - path: .env
      required: false
  environment:
    NEWSRAKE_DATABASE_URL: postgresql://newsrake@postgres/newsrake
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a password of your own in .env}
    NEWSRAKE_REDIS_URL: redis://redis
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  logging: &logging
    driver: local

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=256MB, -c, max_locks_per_transaction=256, -c, max_connections=200]
    shm_size: 256mb
    environment:
      POSTGRES_USER: newsrake
      POSTGRES_PASSWORD: *password
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=newsrake]
      interval: 5s
      start_period: 60s
    logging: *logging

  redis:
    image: valkey/valkey:8
    restart: unless-stopped
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
    logging: *logging

  service:
    <<: *newsrake
    command: [run, --workers, "0", --listen, "0.0.0.0:8080"]
    ports: ["127.0.0.1:${DASHBOARD_PORT:-8080}:8080"]
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *newsrake
    command: [work, --workers, "1"]
    healthcheck:
      test: [CMD-SHELL, "grep -qs '^newsrake worker' /proc/[0-9]*/cmdline"]
      interval: 30s
      start_period: 60s

volumes:
  postgres:
  redis:
