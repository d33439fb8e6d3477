name: ci
on: [push, pull_request]
permissions:
  contents: read
env:
  CI: "true"
jobs:
  script:
    name: ${{ matrix.command }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        command:
          - ci/all
          - ci/platform aarch64
          - ci/platform i386
          - ci/platform macos
          - ci/platform s390x
          - ci/platform windows
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: ${{ matrix.command }}
  release:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: ci/release
      - uses: actions/upload-artifact@v4
        with: {name: release, path: build-release}
      - run: ci/exercise build-static/profvet >linux.txt
      - uses: actions/upload-artifact@v4
        with: {name: results, path: linux.txt}
  # The archives, on the real systems that they were cross-built for.
  released:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: macos-15, archive: macos-arm64.tar.gz, unpack: tar -xf}
          - {runner: windows-2025, archive: windows-x86_64.zip, unpack: unzip -q}
          - {runner: ubuntu-24.04-arm, archive: linux-aarch64.tar.gz, unpack: tar -xf}
    runs-on: ${{ matrix.runner }}
    defaults:
      run: {shell: bash}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
      - run: ${{ matrix.unpack }} release/profvet-*-${{ matrix.archive }}
      - run: ci/exercise profvet-*/bin/profvet* | diff -u results/linux.txt -
  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: /bin/bash ci/quickstart
      - run: /bin/bash ci/test
  action:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          paths: corpus/raw/v10-ir.profraw
          options: --min-functions 1
