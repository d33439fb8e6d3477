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
          - ci/platform i386
          - ci/platform s390x
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.command == 'ci/all'
        with: {init-shell: none}
      - run: ${{ matrix.command }}
  action:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          paths: corpus/raw/v10-ir.profraw
          options: --min-functions 1
