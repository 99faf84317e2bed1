x-nakama: &nakama
  build:
    context: .
    target: server
  environment:
    NAKAMA_TELEMETRY: "0"
    PGPASSWORD: ${POSTGRES_PASSWORD:-localdb}

services:
  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_DB: nakama
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-localdb}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the Unix socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres, -d, nakama]
      interval: 2s
      timeout: 3s
      retries: 30
    restart: unless-stopped

  migrate:
    <<: *nakama
    command: [migrate, up, --database.address, "postgres@postgres:5432/nakama"]
    depends_on:
      postgres:
        condition: service_healthy

  # Mount nothing over /nakama/data or /nakama/data/modules: it would hide the plugin.
  nakama:
    <<: *nakama
    command: [--config, /nakama/data/local.yml, --database.address, "postgres@postgres:5432/nakama"]
    depends_on:
      migrate:
        condition: service_completed_successfully
    ports:
      - "7350:7350"
      - "127.0.0.1:7351:7351"
    healthcheck:
      # Nakama's own check passes with no Plaza loaded, and the image has no curl.
      test:
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/7350 && printf 'GET /plaza/health HTTP/1.0\r\n\r\n' >&3 && head -n 1 <&3 | grep -q ' 200 '
      interval: 5s
      timeout: 5s
      retries: 12
    # Longer than shutdown_grace_sec in local.yml.
    stop_grace_period: 15s
    restart: unless-stopped

  # The demo and the bots are for a first look. Leave them out of a real deployment.
  demo:
    build:
      context: .
      target: demo
    command: [-listen, ":7352"]
    ports:
      - "127.0.0.1:7352:7352"

  bots:
    build:
      context: .
      target: bots
    command: [-server, "nakama:7350", -banner, "Plaza is running. Demo: http://127.0.0.1:7352  Console: http://127.0.0.1:7351 (user admin, password password)"]
    depends_on:
      nakama:
        condition: service_healthy

volumes:
  database:
