# A second world, and the NATS between the two:
#   docker compose -f docker-compose.yml -f docker-compose.worlds.yml up
# PLAZA_HOST is the name under which players reach this machine.
services:
  nats:
    image: nats:2.14-alpine
    command: [--user, plaza, --pass, "${NATS_PASSWORD:-localnats}"]
    restart: unless-stopped

  nakama:
    command:
      - --config=/nakama/data/local.yml
      - --database.address=postgres@postgres:5432/nakama
      - --runtime.env=DEMO_TOWN=${DEMO_TOWN:-true}
      - --runtime.env=PLAZA_WORLD=plaza
      - --runtime.env=PLAZA_ADDRESS=${PLAZA_HOST:-127.0.0.1}:7350
      - --runtime.env=PLAZA_NATS_URL=nats://nats:4222
      - --runtime.env=PLAZA_NATS_USER=plaza
      - --runtime.env=PLAZA_NATS_PASSWORD=${NATS_PASSWORD:-localnats}
    depends_on:
      nats:
        condition: service_started

  nakama2:
    extends: {file: docker-compose.yml, service: nakama}
    command:
      - --config=/nakama/data/local.yml
      - --database.address=postgres@postgres:5432/nakama
      - --name=plaza2
      - --runtime.env=DEMO_TOWN=${DEMO_TOWN:-true}
      - --runtime.env=PLAZA_WORLD=plaza2
      - --runtime.env=PLAZA_ADDRESS=${PLAZA_HOST:-127.0.0.1}:7360
      - --runtime.env=PLAZA_NATS_URL=nats://nats:4222
      - --runtime.env=PLAZA_NATS_USER=plaza
      - --runtime.env=PLAZA_NATS_PASSWORD=${NATS_PASSWORD:-localnats}
    depends_on:
      nats:
        condition: service_started
    ports: !override
      - "7360:7350"
      - "127.0.0.1:7361:7351"
