# Put SITUATE_URL and POSTGRES_PASSWORD in deploy/.env first; docs/deployment.md has the steps.
name: situate

x-situate: &situate
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  restart: unless-stopped
  environment:
    SITUATE_URL: ${SITUATE_URL:?the address that people open, such as https://situate.example.org}
    DATABASE_URL: postgres://situate:${POSTGRES_PASSWORD:?letters and digits}@database/situate
    CELERY_BROKER_URL: redis://broker
  volumes: ["data:/data", "cache:/cache"]
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_started}

services:
  web:
    <<: *situate
    ports: ["127.0.0.1:8000:8000"]  # only the TLS proxy on this machine may reach it
  worker:
    <<: *situate
    command: [worker]
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: situate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=situate]
      interval: 5s
  broker:
    image: redis:7  # holds nothing that must last: jobs are rows in the database
    restart: unless-stopped

volumes: {data: {}, cache: {}, database: {}}
