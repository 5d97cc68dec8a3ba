# Put the Slack or Teams settings and POSTGRES_PASSWORD in .env, then: docker compose up -d --build
x-plumbline: &plumbline
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://plumbline:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/plumbline
    REDIS_URL: redis://redis
    # These override .env, whose values describe the host.
    NODE_ENV: production
    HOST: 0.0.0.0
    PORT: "3000"
    PLUMBLINE_CONTRACTS_DIR: /contracts
    PLUMBLINE_GOLDEN_DIR: /golden
  # In the short form, a path with no "./" would be taken for a named volume.
  volumes:
    - { type: bind, source: "${PLUMBLINE_CONTRACTS_DIR:-./contracts}", target: /contracts, read_only: true }
    - { type: bind, source: "${PLUMBLINE_GOLDEN_DIR:-./golden}", target: /golden, read_only: true }
  depends_on:
    sample-data: { condition: service_completed_successfully }
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  # Long enough for running questions to finish.
  stop_grace_period: 45s

services:
  receiver:
    <<: *plumbline
    command: [serve, --role, receiver]
    ports: ["127.0.0.1:${PORT:-3000}:3000"]

  worker:
    <<: *plumbline
    command: [serve, --role, worker]
    deploy: { replicas: 2 }

  # Writes the sample agency's data, as the folder's owner, if the contracts read it. Otherwise it writes nothing.
  sample-data:
    build: .
    user: root
    network_mode: none
    entrypoint: [node, dist/cli/sample-data.js, /contracts]
    volumes:
      - { type: bind, source: "${PLUMBLINE_CONTRACTS_DIR:-./contracts}", target: /contracts }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: plumbline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # By TCP, because the server that runs during first set-up listens only on a socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, plumbline]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # An evicted key would be a lost job.
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

volumes:
  postgres:
  redis:
