# One crawl on three workers. Set the contact and seeds in docker/config/cluster.yaml, then:
#   docker compose -f docker/compose.cluster.yaml up -d --build
name: heedbot-cluster

x-worker: &worker
  extends: {file: compose.yaml, service: crawl}
  depends_on: [nats]

services:
  # It publishes no port, so only the workers can reach it.
  nats:
    image: nats:2.15.3
    command: [--jetstream, --store_dir, /data]
    volumes: ["nats:/data"]
    restart: unless-stopped

  # Only this worker builds the image, which all three run. Builds of one tag at the same time collide.
  shard0:
    <<: *worker
    command: [crawl, /config/cluster.yaml, --data, /data, --shard, "0"]
    volumes: ["shard0:/data"]
  shard1:
    <<: *worker
    build: !reset null
    command: [crawl, /config/cluster.yaml, --data, /data, --shard, "1"]
    volumes: ["shard1:/data"]
  shard2:
    <<: *worker
    build: !reset null
    command: [crawl, /config/cluster.yaml, --data, /data, --shard, "2"]
    volumes: ["shard2:/data"]

volumes:
  nats:
  shard0:
  shard1:
  shard2:
