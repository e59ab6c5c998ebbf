name: harness

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # The runners' Google Chrome is the browser, and brings SwiftShader.
      GRAZE_NO_SKIPS: 1
    steps:
      - uses: actions/checkout@v7
      - name: Install micromamba, for a Mesa that can judge anisotropy
        uses: mamba-org/setup-micromamba@v3
      - run: scripts/test
