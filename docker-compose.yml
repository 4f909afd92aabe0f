# Put POSTGRES_PASSWORD, and PUBLIC_HOST if players come from other machines, in a file `.env`.
# A test runs each `command` as a plain process, and so needs it on one line, as JSON.

x-node: &node
  image: bastide
  pull_policy: never
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    DATABASE_URL: postgres://bastide@postgres/bastide
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for Postgres}
  depends_on:
    postgres:
      condition: service_healthy
  healthcheck:
    test: ["CMD", "curl", "--fail", "--silent", "http://127.0.0.1:7420/healthz"] # It answers in plain HTTP under TLS too.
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
    build: . # The other services use the image that this builds.
    pull_policy: build
    volumes:
      - server:/data # for its backups
    command: ["serve", "--listen", "0.0.0.0:7420", "--advertise", "${PUBLIC_HOST:-localhost}:7420", "--json-logs"]
    ports: ["7420:7420/tcp", "7420:7420/udp"]

  second:
    <<: *node
    profiles: [cluster]
    depends_on:
      server:
        condition: service_healthy
    volumes:
      - second:/data
    command: ["serve", "--listen", "0.0.0.0:7420", "--advertise", "${PUBLIC_HOST:-localhost}:7421", "--json-logs"]
    ports: ["7421:7420/tcp", "7421:7420/udp"]

  bots:
    image: bastide
    pull_policy: never
    # The nodes send it on to the addresses that they advertise, so it must see them as a player does.
    network_mode: host
    restart: unless-stopped
    command: ["bot", "carcassonne", "--model", "utility", "--name", "Guest bot", "--server", "${PUBLIC_HOST:-localhost}:7420"]
    volumes:
      - bots:/data
    depends_on:
      server:
        condition: service_healthy

volumes:
  postgres:
  server:
  second:
  bots:
