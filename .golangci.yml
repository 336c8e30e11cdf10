version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - nolintlint
    - revive
    - unconvert
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: '^storage\.(Tx|Store\.Update)$'
          msg: only the journal opens a transaction, so that a page commits once and whole
    revive:
      rules:
        - name: context-as-argument
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
          arguments: [disable-stuttering-check]
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: time-naming
        - name: var-naming
    # The layers. In lax mode an import passes unless it is denied, and a
    # longer match under "allow" lifts a denial. A final $ means "exactly".
    depguard:
      rules:
        policy:
          list-mode: lax
          files: ["${config-path}/policy/**", "!$test"]
          allow:
            - github.com/heedbot/heedbot/policy
          deny:
            - pkg: github.com/heedbot/heedbot
              desc: policy is the bottom layer, so that a verdict depends on nothing but its inputs
        policy-is-pure:
          list-mode: lax
          files: ["${config-path}/policy/**", "!$test"]
          deny:
            - pkg: net$
              desc: policy never touches the network; net/url and net/http's Header are enough
            - pkg: os
              desc: policy never touches the disk, so raw HTML cannot reach one
            - pkg: io/ioutil
              desc: policy never touches the disk, so raw HTML cannot reach one
            - pkg: syscall
              desc: policy touches neither disk nor network
            - pkg: go.etcd.io/bbolt
              desc: policy decides and storage stores
            - pkg: github.com/gocolly/colly
              desc: policy decides and crawler fetches
        storage:
          list-mode: lax
          files: ["${config-path}/storage/**", "!${config-path}/storage/dataset/**", "!$test"]
          allow:
            - github.com/heedbot/heedbot/policy$
            - github.com/heedbot/heedbot/storage/internal
            - github.com/heedbot/heedbot/storage$
          deny:
            - pkg: github.com/heedbot/heedbot
              desc: storage imports only policy, whose sealed Permitted is its one source of text
        dataset:
          list-mode: lax
          files: ["${config-path}/storage/dataset/**", "!$test"]
          allow:
            - github.com/heedbot/heedbot/policy/pattern$
            - github.com/heedbot/heedbot/storage
          deny:
            - pkg: github.com/heedbot/heedbot
              desc: dataset imports only storage and URL patterns, so it can export nothing but what was stored
        crawler:
          list-mode: lax
          files: ["${config-path}/crawler/**", "!${config-path}/crawler/cluster/**", "!$test"]
          allow:
            - github.com/heedbot/heedbot/crawler/internal
            - github.com/heedbot/heedbot/policy$
            - github.com/heedbot/heedbot/policy/pattern$
            - github.com/heedbot/heedbot/storage$
          deny:
            - pkg: github.com/heedbot/heedbot
              desc: crawler imports only policy and storage, so it runs without a cluster or a command line
        fetch:
          list-mode: lax
          files: ["${config-path}/crawler/internal/fetch/**", "!$test"]
          deny:
            - pkg: github.com/heedbot/heedbot
              desc: fetch handles raw responses, and must have no way to store them
        cluster:
          list-mode: lax
          files: ["${config-path}/crawler/cluster/**", "!$test"]
          allow:
            - github.com/heedbot/heedbot/crawler$
            - github.com/heedbot/heedbot/crawler/cluster
            - github.com/heedbot/heedbot/storage$
          deny:
            - pkg: github.com/heedbot/heedbot
              desc: cluster imports only crawler and storage, because only URLs travel between shards, never text
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: ^crawler/
      - linters: [forbidigo]
        path: (^crawler/internal/journal/|_test\.go$)
      - linters: [errcheck]
        text: 'Error return value of `(.*\.Close|fmt\.Fprint(f|ln)?)` is not checked'

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
