# yaml-language-server: $schema=heedbot.schema.json
# A wiki of your own, on a private address. Its robots.txt and marks still apply.
#   heedbot crawl configs/intranet.yaml --contact YOUR-ADDRESS
contact: ""        # an email address or URL where the wiki's owners reach you

seeds: http://localhost:8080/

crawl:
  scope: host
  allow_private: true    # private addresses are refused without it
  delay: 100ms

extract:
  content: all
  format: text
