# yaml-language-server: $schema=../../configs/heedbot.schema.json
# The crawl that docker/compose.yaml runs. Keep seed files in this folder.
contact: ""   # an email address or URL where site owners reach you
seeds: []     # such as [https://example.org/docs/]
