name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: swift:6.3-bookworm
      # Several tests end processes, which something must then reap.
      options: --init
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  macos:
    runs-on: macos-26
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: brew install bash tmux
      - run: Scripts/test
      - run: Scripts/build-ios
        if: ${{ !cancelled() }}
