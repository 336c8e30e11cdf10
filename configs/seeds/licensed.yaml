# A YAML list, whose entries are the same as those under "seeds:".
- url: https://example.edu/
  scope: domain
  license: CC-BY-4.0    # recorded where a page states none
