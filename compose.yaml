# Untested: it has never been run. See docs/deployment.md.
name: youin

x-youin: &youin
  build: .
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  environment:
    YOUIN_DATABASE_URL: postgresql://youin:${POSTGRES_PASSWORD:?Set it to letters and digits}@postgres/youin
    YOUIN_BROKER_URL: redis://redis:6379/0
    YOUIN_BASE_URL: ${YOUIN_BASE_URL:-http://127.0.0.1:8000}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *youin
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"] # For a TLS proxy on the host.

  worker:
    <<: *youin
    command: [worker]

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 1gb
    volumes: [postgres:/var/lib/postgresql/data]
    environment:
      POSTGRES_USER: youin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, youin]
      interval: 5s

  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
