name: gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    # Instruction counts belong to one compiler, so CI has the one that the baseline was made with.
    container: debian:12
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates make
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - name: Install graze
        env:
          GRAZE_URL: ${{ vars.GRAZE_URL }}
          GRAZE_COMMIT: ${{ vars.GRAZE_COMMIT }}
        run: |
          git config --global --add safe.directory '*'
          git clone "${GRAZE_URL:?set this variable of the repository}" "$RUNNER_TEMP/graze"
          git -C "$RUNNER_TEMP/graze" checkout "${GRAZE_COMMIT:-HEAD}"
          "$RUNNER_TEMP/graze/scripts/install" /usr/local
      - name: Fetch what a forced push replaced
        if: github.event.forced
        continue-on-error: true
        run: git fetch origin ${{ github.event.before }}
      # A pull request is checked out merged into its base, and is judged as that one commit.
      - name: Judge every pushed commit
        env:
          BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
        run: graze-each-commit --markdown="$GITHUB_STEP_SUMMARY" "$BEFORE" ./gate.sh
