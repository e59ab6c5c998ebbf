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
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: x86, runner: ubuntu-24.04}
          - {name: arm, runner: ubuntu-24.04-arm}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - name: Fetch what a forced push replaced
        if: github.event.forced
        continue-on-error: true
        run: git fetch origin ${{ github.event.before }}
      # A pull request is checked out merged into its base, and is judged as that one commit.
      - name: Judge every pushed commit against its parent
        env:
          BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
        run: scripts/each-commit --markdown="$GITHUB_STEP_SUMMARY" "$BEFORE" scripts/gate --markdown=gate.md
      - name: Test the library
        if: ${{ !cancelled() }}
        run: |
          sudo apt-get install -y libcmocka-dev
          cmake --preset default -DGRAZE_BUILD_BENCH=OFF -DGRAZE_WERROR=OFF
          cmake --build build
          ctest --test-dir build --output-on-failure
