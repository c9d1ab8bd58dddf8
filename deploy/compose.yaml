# Three daemons behind HAProxy. See docs/deploying.md.

x-hardened: &hardened
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-daemon: &daemon
  <<: *hardened
  build: ..
  environment:
    SIGHTLINE_MAPS: /maps
    SIGHTLINE_TOKEN_FILE: /run/secrets/token
    SIGHTLINE_STOP_DELAY: "3" # long enough for the proxy to notice
  volumes:
    - "${MAPS:?set MAPS to the absolute path of a folder of maps}:/maps:ro"
  secrets: [token]
  mem_limit: 2g
  stop_grace_period: 20s

services:
  daemon-1: *daemon
  daemon-2: *daemon
  daemon-3: *daemon

  proxy:
    <<: *hardened
    image: haproxy:2.6-alpine
    environment:
      LISTEN: ":7340"
      FOLLOW_DNS: "1" # a container may restart with another address
      DAEMON_1: daemon-1:7340
      DAEMON_2: daemon-2:7340
      DAEMON_3: daemon-3:7340
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      - "${PUBLISH:-127.0.0.1:7340}:7340"
    depends_on:
      daemon-1: { condition: service_healthy }
      daemon-2: { condition: service_healthy }
      daemon-3: { condition: service_healthy }

secrets:
  token:
    file: "${TOKEN_FILE:?set TOKEN_FILE to the absolute path of a file that holds the token}"
