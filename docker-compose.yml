x-nakama: &nakama
  build:
    context: .
    target: server
  # Every "up" builds, so that a change to the code or to local.yml gives a new image, and with it a new container.
  pull_policy: build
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

  # The image reads POSTGRES_PASSWORD only while its volume is empty. This sets it at every start, over loopback, where
  # the image asks for none.
  password:
    image: postgres:17-alpine
    network_mode: service:postgres
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-localdb}
    command:
      - sh
      - -c
      - echo "ALTER USER postgres PASSWORD :'new'" | psql -q -h 127.0.0.1 -U postgres -v ON_ERROR_STOP=1 -v new="$$POSTGRES_PASSWORD"
    depends_on:
      postgres:
        condition: service_healthy

  migrate:
    <<: *nakama
    command: [migrate, up, --database.address, "postgres@postgres:5432/nakama"]
    depends_on:
      postgres:
        condition: service_healthy
      password:
        condition: service_completed_successfully

  nakama:
    <<: *nakama
    # DEMO_TOWN adds the demo's dogs, benches, ferry and team duel to Plaza's own plugin. Set it to false in .env.
    command: [--config, /nakama/data/local.yml, --database.address, "postgres@postgres:5432/nakama", --runtime.env, "DEMO_TOWN=${DEMO_TOWN:-true}"]
    depends_on:
      migrate:
        condition: service_completed_successfully
    # Mount nothing over /nakama/data or /nakama/data/modules: it would hide the plugin. Lua and JavaScript modules go in
    # ./modules, which each "up" copies into the image.
    volumes:
      - ./local.yml:/nakama/data/local.yml:ro
      # For a setting such as PLAZA_LAYOUT=levels/office.tmj. A folder, since a mounted file misses a save by rename.
      - ${LEVELS:-./levels}:/nakama/levels:ro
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
