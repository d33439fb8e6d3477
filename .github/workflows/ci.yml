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
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        command:
          - ci/test -DPROFVET_WERROR=ON
          - ci/test-install
          - ci/fuzz
          - ci/lint
          - ci/platform i386
          - ci/platform s390x
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates python3
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.command == 'ci/lint' || matrix.command == 'ci/test-install'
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
