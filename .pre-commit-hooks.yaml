# Hooks for https://pre-commit.com. They run the mirls on PATH.
- id: mirls-lint
  name: mirls lint
  description: Report errors in LLVM MIR tests.
  entry: mirls lint --quiet
  language: system
  files: '\.(mir|ll)$'
  # mirls parallelizes across files itself.
  require_serial: true
- id: mirls-fix
  name: mirls lint --fix
  description: Apply the safe fixes to LLVM MIR tests, and report the rest.
  entry: mirls lint --quiet --fix
  language: system
  files: '\.(mir|ll)$'
  require_serial: true
