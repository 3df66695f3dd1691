# Itemwise on one machine. docs/guides/pilot.md says what goes into .env and settings.env.
name: itemwise

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging:
    driver: local

x-itemwise: &itemwise
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  env_file:
    - path: settings.env
      required: false
  environment:
    PUBLIC_URL: ${PUBLIC_URL:?set it in .env}
    ITEMWISE_SECRET: ${ITEMWISE_SECRET:?set it in .env}
    MONGODB_URI: mongodb://itemwise:${MONGODB_PASSWORD:?set it in .env}@mongodb/itemwise?replicaSet=itemwise&authSource=admin
    # Not published, so only other containers reach the metrics.
    MONITOR_HOST: 0.0.0.0
    ITEMWISE_RECEIPTS: /receipts
  volumes:
    - receipts:/receipts
  networks: [default, database]
  depends_on:
    mongodb:
      condition: service_healthy
  stop_grace_period: 30s

services:
  web:
    <<: *itemwise
    command: [serve]

  worker:
    <<: *itemwise
    command: [worker]

  proxy:
    <<: *confined
    image: caddy:2.11
    cap_add: [NET_BIND_SERVICE]
    ports: ['80:80', '443:443']
    environment:
      PUBLIC_URL: ${PUBLIC_URL:?set it in .env}
      UPSTREAM: web:4100
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    tmpfs: [/config]

  mongodb:
    <<: *confined
    image: mongo:8.0
    hostname: mongodb
    user: mongodb
    # A set of one member shares its key with nobody. Slow queries are not logged, as they name students.
    entrypoint:
      - sh
      - -ec
      - |
        umask 077
        head -c 48 /dev/urandom | base64 > /tmp/key
        exec mongod --replSet itemwise --keyFile /tmp/key --bind_ip_all --quiet --slowOpSampleRate 0
    environment:
      HOME: /tmp
      MONGODB_PASSWORD: ${MONGODB_PASSWORD:?set it in .env}
      MONGODB_ROOT_PASSWORD: ${MONGODB_ROOT_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, mongosh, --quiet, /mongodb-setup.js]
      interval: 60s
      start_period: 120s
      start_interval: 3s
    volumes:
      - ./mongodb-setup.js:/mongodb-setup.js:ro
      - database:/data/db
    networks: [database]
    stop_grace_period: 60s

networks:
  database:
    internal: true

volumes:
  certificates:
  database:
  receipts:
