- id: defectscan
  name: defectscan
  description: Shows how likely a commit is to introduce a bug, and why.
  language: python
  # Under --from-ref and --all-files nothing is staged. --all-files has no change to hold to a
  # limit, so it only shows the ranking.
  entry: |-
    sh -c '
    if [ -n "$PRE_COMMIT_FROM_REF" ]; then
      exec defectscan --diff "$PRE_COMMIT_FROM_REF" --rev "$PRE_COMMIT_TO_REF" "$@"
    elif git diff --cached --quiet; then
      exec defectscan "$@" --fail-above 1
    fi
    exec defectscan --staged "$@"
    ' defectscan
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|tcc|py|pyw)$
  pass_filenames: false
  # pre-commit hides what a passing hook prints, and this one is advice.
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
