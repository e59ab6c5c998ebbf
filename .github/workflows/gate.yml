name: gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: x86, runner: ubuntu-24.04}
          - {name: arm, runner: ubuntu-24.04-arm}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      # A pull request is checked out merged into its base, so the parent is the base there too.
      - name: Judge against the parent commit
        run: scripts/gate HEAD^ --markdown=gate.md
      - name: Publish the verdict
        if: always()
        run: if [ -f gate.md ]; then cat gate.md >> "$GITHUB_STEP_SUMMARY"; fi
      - name: Test the library
        if: ${{ !cancelled() }}
        run: |
          sudo apt-get install -y libcmocka-dev
          cmake --preset default -DGRAZE_BUILD_BENCH=OFF -DGRAZE_WERROR=OFF
          cmake --build build
          ctest --test-dir build --output-on-failure
