# yaml-language-server: $schema=heedbot.schema.json
# One manual, whole. The crawl stays under the seed's path.
#   heedbot crawl configs/docs-site.yaml --contact YOUR-ADDRESS
contact: ""        # an email address or URL where site owners reach you

seeds:
  - https://www.postgresql.org/docs/current/

crawl:
  exclude:
    - /docs/current/release-*    # release notes
  max_pages: 200   # remove for the whole manual; the same command then resumes
