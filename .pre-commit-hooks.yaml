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
  # Source by its suffix, or a name without one, which may be a script's.
  files: |-
    (?ix) (^|/) [\w+-]+ (\.[\d.]+|\.f?cgi)? $
    | \.( c|c\.inc|pgc|cc|cp|cpp|cxx|c\+\+|h|hh|hp|hpp|hxx|h\+\+
        |inl|ipp|tcc|tpp|txx|cc\.inc|cpp\.inc|h\.inc|cppm|ccm|cxxm|c\+\+m|ixx|mpp|mxx
        |cu|cuh|hip|ino|py|py3|pyw|pyt|pyde|tac|wsgi )$
  exclude_types: [dockerfile, makefile, perl, plain-text, shell]
  pass_filenames: false
  # pre-commit hides what a passing hook prints, and this one is advice.
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
