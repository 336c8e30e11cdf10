# A long crawl. Set the contact and seeds in docker/config/heedbot.yaml, then:
#   docker compose -f docker/compose.yaml up -d --build
name: heedbot

services:
  crawl:
    image: heedbot
    # The image is built only if it is missing, because "compose run" prints a build on standard output.
    pull_policy: never
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [crawl, /config/heedbot.yaml, --data, /data]
    volumes:
      - data:/data
      - ${HEEDBOT_CONFIG_DIR:-./config}:/config:ro
    # A finished crawl exits 0 and stays stopped. The limit of 10 keeps a bad config from restarting for ever.
    restart: on-failure:10
    # Before it exits, heedbot may have to finish a repair or a large erasure.
    stop_grace_period: 10m
    healthcheck:
      test: [CMD, /heedbot, status, --hosts, "0"]
      interval: 1m
      timeout: 30s
      start_period: 5m
    # Crawls seldom need 512 MiB, but crafted pages can take 1.5 GiB. See docs/docker.md.
    mem_limit: 2g
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # rotates, unlike the default

volumes:
  data:
