# yaml-language-server: $schema=../../configs/heedbot.schema.json
# The crawl that docker/compose.cluster.yaml runs. Every worker reads this same file.
contact: ""   # an email address or URL where site owners reach you
seeds: []     # such as [https://example.org/, https://example.net/]
cluster:
  nats: nats://nats:4222
  name: crawl
  shards: 3
