# Copy to .pre-commit-config.yaml. Requires mirls in PATH.
repos:
  - repo: local
    hooks:
      - id: mirls-lint
        name: mirls lint
        # Reports only new findings when there is a base revision: --from-ref's, or HEAD during
        # `git commit`, which sets GIT_INDEX_FILE. Otherwise, as with --all-files, reports all.
        entry: >-
          sh -c 'base=${PRE_COMMIT_FROM_REF:-${GIT_INDEX_FILE:+HEAD}};
          exec mirls lint --quiet ${base:+--since "$base"} -- "$@"' mirls-lint
        language: system
        files: '\.(mir|ll)$'
        require_serial: true
