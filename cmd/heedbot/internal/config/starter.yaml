# A heedbot crawl. Run it with "heedbot crawl" and this file's name.
# Only contact and the seeds are required. Paths are relative to this file.
# Editors can check and complete it with the JSON Schema configs/heedbot.schema.json, from heedbot's source or release.

# An email address or URL where site owners reach you. It is sent with every request.
contact: $CONTACT

# Where to start. By default, a crawl stays in each seed's folder.
seeds:
  - $SEEDS
  # - url: https://example.net/    # a seed with settings of its own
  #   scope: domain
  #   max_pages: 500
  #   keep: [article]
  #   license: CC-BY-4.0           # recorded where a page states none

# seed_files: [urls.txt]           # text with a URL a line, CSV, or YAML lists
# data: heedbot-data               # else $HEEDBOT_DATA, else ./heedbot-data
# agent: heedbot                   # the token that robots.txt groups are matched against

# The rest shows the defaults.
crawl:
  scope: prefix                    # page | prefix | host | domain | any
  include: []                      # path patterns as in robots.txt, such as /docs/, or 're:^/v[0-9]+/'
  exclude: []                      # such as "/*/print$"
  store: []                        # if there are any, other pages are read for their links only
  strip_params: []                 # query parameters to drop, beyond the built-in ones
  max_depth: 20                    # links away from a seed
  max_pages: 0                     # over all runs; 0 is no limit
  max_pages_per_host: 0
  max_time: 0                      # for one run, such as 2h; 0 is no limit
  delay: 1s                        # least gap between requests to a host; a site may ask for more
  max_per_address: 16              # requests to one IP address in each delay; 0 is no limit
  concurrency: 256                 # requests at once, never two to one host
  timeout: 30s                     # for a whole response
  max_page_size: 10MiB             # after decompression
  max_wait: 10m                    # end the run when all work is further off than this
  revisit_after: 7d
  sitemaps: true
  skip_traps: true                 # spare the kinds of URL that keep giving nothing new
  pdf: false                       # read the text of PDFs
  render: never                    # never | auto | always: run pages' scripts in a browser; auto if they have almost no text
  browser: ""                      # else chromium-headless-shell, Chromium or Chrome on PATH
  headers: {}                      # such as {Accept-Language: de}
  allow_private: false             # true for loopback and intranet addresses

policy:
  disable: []                      # signal names; never robots.txt or mlnoindex
  follow_excluded_links: false
  deny_hosts: []
  ai_crawlers: []                  # beyond the built-in list

extract:
  content: main                    # main | all
  format: markdown                 # markdown | text
  keep: []                         # CSS selectors, such as "#content": where any matches, those parts are the text
  drop: []                         # CSS selectors for parts that never are
  links: false                     # write links as [text](URL)
  images: false                    # write images as ![alt](URL)

# identity:                        # sign each request by Web Bot Auth
#   key: bot.pem                   # made by "heedbot key new bot.pem"
#   url: https://bot.example       # where the key directory is served
#   form: dictionary               # dictionary | string
