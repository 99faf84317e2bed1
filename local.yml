# Nakama's configuration for "make run" and "docker compose up". The keys and the login below are Nakama's public
# defaults: change them before anyone else can reach the server.
name: plaza
# With no grace, Nakama exits without telling matches, and players get no word.
shutdown_grace_sec: 10

# PostgreSQL allows 100 connections, and each world keeps as many as it has ever needed. This leaves room for three.
database:
  max_open_conns: 30
  max_idle_conns: 30

logger:
  level: INFO

console:
  username: admin
  password: password

socket:
  server_key: defaultkey

session:
  token_expiry_sec: 7200
  refresh_token_expiry_sec: 604800

runtime:
  # Plaza's settings, such as "PLAZA_REJOIN_GRACE=60s". docs/settings.md lists them.
  env: []
