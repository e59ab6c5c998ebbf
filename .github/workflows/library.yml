name: library

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  # Each gives the checksums of x86-64 Linux, or fails.
  native:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: clang-cl, runner: windows-2025, options: -T ClangCL -A x64}
          - {name: clang-cl on Arm, runner: windows-11-arm, options: -T ClangCL -A ARM64}
          - {name: Apple Clang, runner: macos-15, options: "'-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64'"}
          - {name: Apple Clang on Intel, runner: macos-15-intel, options: ''}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: simd-everywhere/simde
          ref: v0.8.2
          path: build-simde
      - name: Build
        run: |
          cmake -B build -DGRAZE_BUILD_TESTS=ON -DGRAZE_SIMDE_DIR="$GITHUB_WORKSPACE/build-simde" ${{ matrix.options }}
          cmake --build build --config Release --parallel 3
      - name: Test
        run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error

  emulated:
    name: ${{ matrix.platform }}
    runs-on: ubuntu-24.04
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        platform: [wasi, mingw, clang-cl, x86, armv7, 'riscv:portable']
    steps:
      - uses: actions/checkout@v7
      - run: .ci/platforms ${{ matrix.platform }}

  emscripten:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/platforms emscripten
