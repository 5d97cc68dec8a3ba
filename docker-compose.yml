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
  volumes:
    - ${PLUMBLINE_CONTRACTS_DIR:-./contracts}:/contracts:ro
    - ${PLUMBLINE_GOLDEN_DIR:-./golden}:/golden:ro
  depends_on:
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
