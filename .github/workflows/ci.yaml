name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # The tests use this runner's google-chrome. Its chromium cannot start a sandbox.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      HEEDBOT_TEST_BROWSER: google-chrome
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/run
