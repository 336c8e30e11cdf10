# The crawl that docker/compose.cluster.yaml runs. Every worker reads this same file.

# An email address or URL where site owners reach you.
contact:

seeds:
  - https://example.org/
  - https://example.net/

cluster:
  nats: nats://nats:4222
  name: crawl
  shards: 3
