- id: profvet-check
  name: profvet check
  description: Checks LLVM profiles. Builds profvet on first use.
  entry: ci/pre-commit
  language: script
  files: &profiles \.(profraw|profdata|proftext|afdo)$
  require_serial: true
- id: profvet-check-installed
  name: profvet check
  description: Checks LLVM profiles with the profvet on PATH.
  entry: profvet check --each
  language: system
  files: *profiles
  require_serial: true
