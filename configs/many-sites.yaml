# yaml-language-server: $schema=heedbot.schema.json
# Several sites, each within limits of its own. Replace the example hosts with yours.
#   heedbot crawl configs/many-sites.yaml --contact YOUR-ADDRESS
contact: ""        # an email address or URL where site owners reach you

seeds:
  - https://example.org/             # takes the settings under crawl
  - url: https://example.net/blog/
    scope: prefix
    exclude: [/blog/tag/, "/*/print$"]
    max_pages: 500

seed_files:                          # relative to this file
  - seeds/urls.txt
  - seeds/licensed.yaml

crawl:
  scope: host
  max_depth: 5
  max_pages: 100000                  # shared equally among the seeds
  max_pages_per_host: 5000
  strip_params: [ref, share]
  delay: 2s
