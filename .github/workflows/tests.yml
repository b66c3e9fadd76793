# The tests on real machines of each platform. `.ci/run` has the rest, and needs only x86-64 Linux.
name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.host }}
    runs-on: ${{ matrix.machine }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { machine: ubuntu-24.04, host: x86_64-unknown-linux-gnu }
          - { machine: ubuntu-24.04-arm, host: aarch64-unknown-linux-gnu }
          - { machine: macos-15, host: aarch64-apple-darwin }
          - { machine: macos-15-intel, host: x86_64-apple-darwin }
          - { machine: windows-2025, host: x86_64-pc-windows-gnu }
          - { machine: windows-2025, host: x86_64-pc-windows-msvc }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable-${{ matrix.host }} --profile minimal && rustup default stable-${{ matrix.host }}
      # These machines lack the cross compilers, and where `CI` is set a test that misses its tool fails.
      - run: env -u CI cargo test --locked --no-fail-fast
      - run: env -u CI cargo test --locked --no-fail-fast -p vplan-c -p vplan-cranelift
        if: ${{ !cancelled() }}
