#!/usr/bin/env bash
# Judges this tree against its baseline and, given a revision, its time against that revision's.
set -euo pipefail
cd "$(dirname "$0")"

build() { cmake -S "$1" -B "$2" >/dev/null && cmake --build "$2" >/dev/null; }
# As a job, so that a signal to this script stops it too.
gate() { graze-gate "$@" & wait $!; }
trap 'jobs -pr | xargs -r kill; wait' EXIT

build . build
status=0
gate --plugin=build/mine.so --baseline=baseline --strict --markdown=gate.md || status=$?

if (($#)) && git cat-file -e "$1" && ! git cat-file -e "$1:./plugin.c" 2>/dev/null; then
    echo "note: $1 has no plug-in, so wall time is not judged" >&2
elif (($# && status == 0)); then
    rm -rf build/old && mkdir -p build/old
    git archive "$1" | tar -x -C build/old
    build build/old build/old/build
    mapfile -t flags < <(grep -s '^--' baseline/flags.txt)
    gate --plugins build/old/build/mine.a build/mine.a "${flags[@]}" --layers=3 \
        --markdown=build/times.md || status=$?
    [[ ! -f build/times.md ]] || cat build/times.md >>gate.md
fi
exit "$status"
