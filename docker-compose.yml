# Put POSTGRES_PASSWORD, and PUBLIC_HOST if players come from other machines, in a file `.env`.
# A test runs each `command` as a plain process, and so needs it on one line, as JSON.

x-node: &node
  build: .
  image: bastide
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    DATABASE_URL: postgres://bastide@postgres/bastide
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for Postgres}
  depends_on:
    postgres:
      condition: service_healthy
  healthcheck:
    test: ["CMD", "curl", "--fail", "--silent", "http://127.0.0.1:7420/healthz"]
    interval: 5s
    start_period: 30s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: bastide
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for Postgres}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "bastide"]
      interval: 2s
      retries: 30

  server:
    <<: *node
    command: ["serve", "--listen", "0.0.0.0:7420", "--advertise", "${PUBLIC_HOST:-localhost}:7420", "--json-logs"]
    ports: ["7420:7420/tcp", "7420:7420/udp"]

  second:
    <<: *node
    profiles: [cluster]
    command: ["serve", "--listen", "0.0.0.0:7420", "--advertise", "${PUBLIC_HOST:-localhost}:7421", "--json-logs"]
    ports: ["7421:7420/tcp", "7421:7420/udp"]

  bots:
    build: .
    image: bastide
    restart: unless-stopped
    command: ["bot", "carcassonne", "--model", "utility", "--name", "Guest bot", "--server", "server:7420"]
    volumes:
      - bots:/data
    depends_on:
      server:
        condition: service_healthy

volumes:
  postgres:
  bots:
