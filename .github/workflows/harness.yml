name: harness

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, ubuntu-24.04]
    env:
      # The runners' Google Chrome is the browser, and brings SwiftShader.
      GRAZE_NO_SKIPS: 1
    steps:
      - uses: actions/checkout@v4
      - name: Install micromamba, for a Mesa that can judge anisotropy
        uses: mamba-org/setup-micromamba@v2
      - run: scripts/test
