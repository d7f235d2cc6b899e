name: defectscan
description: Ranks the C, C++ and Python functions most likely to need a bug fix next, and says why.
branding:
  icon: crosshair
  color: orange

inputs:
  path:
    description: The repository, or the folder in it, to scan.
    default: .
  scope:
    description: >-
      `auto` scans the change on a pull request or in a merge queue, and everything otherwise.
      `all` always scans everything.
    default: auto
  fail-above:
    description: >-
      Fail if the change's risk is above this, from 0 to 1; with `scope: all`, if a function's
      score is. Empty only advises.
    default: ""
  fail-on-unfixed:
    description: Fail if the change undoes a fix, copies code that was since fixed, or leaves a twin.
    default: "false"
  coverage:
    description: Coverage reports in Cobertura XML or LCOV, one path a line.
    default: ""
  args:
    description: More options for `defectscan scan`, such as `--top 10 --exclude 'legacy/**'`.
    default: ""
  use-issues:
    description: Read the repository's issues to tell fixes from other commits.
    default: "false"
  upload-sarif:
    description: Upload the findings to code scanning, except from a merge queue.
    default: "false"
  token:
    description: Reads the issues, and fetches history if the checkout kept no credentials.
    default: ${{ github.token }}

outputs:
  risk:
    description: The chance that a fix within a year is traced to the change. Empty without one.
    value: ${{ steps.scan.outputs.risk }}
  top-score:
    description: The highest score of a scanned function, or 0 if there is none.
    value: ${{ steps.scan.outputs.top-score }}
  json-report:
    description: The path of the JSON report.
    value: ${{ steps.scan.outputs.json-report }}
  sarif-report:
    description: The path of the SARIF report.
    value: ${{ steps.scan.outputs.sarif-report }}
  html-report:
    description: The path of the HTML report.
    value: ${{ steps.scan.outputs.html-report }}
  markdown-report:
    description: The path of the Markdown report.
    value: ${{ steps.scan.outputs.markdown-report }}

runs:
  using: composite
  steps:
    - name: Find a Python
      id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    # With -I, Python imports nothing from the scanned repository or the job's PYTHONPATH.
    - name: Install defectscan
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Outside GitHub's own images, that Python finds libpython only by this variable.
        if [ -n "$PYTHON" ] && [ "$RUNNER_OS" = Linux ]; then
          export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
        venv="$RUNNER_TEMP/defectscan-venv"
        "${PYTHON:-python3}" -I -m venv "$venv"
        python="$venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$venv/Scripts/python.exe"; fi
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - name: Restore earlier work
      id: restore
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/defectscan-cache
        key: defectscan-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: |
          defectscan-${{ runner.os }}-${{ github.job }}-
          defectscan-${{ runner.os }}-

    - name: Scan
      id: scan
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        DEFECTSCAN_CACHE_DIR: ${{ runner.temp }}/defectscan-cache
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SCOPE: ${{ inputs.scope }}
        INPUT_FAIL_ABOVE: ${{ inputs.fail-above }}
        INPUT_FAIL_ON_UNFIXED: ${{ inputs.fail-on-unfixed }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_USE_ISSUES: ${{ inputs.use-issues }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        "$PYTHON" -I -m defectscan.action

    # The scan sets its outputs before a gate fails it, and these two steps run even then.
    - name: Save this work
      if: ${{ !cancelled() && steps.scan.outputs.json-report && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/defectscan-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}

    # A merge queue's ref may be gone before the upload, which would then fail the job.
    - name: Upload to code scanning
      if: ${{ !cancelled() && steps.scan.outputs.sarif-report && inputs.upload-sarif == 'true' && github.event_name != 'merge_group' }}
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.scan.outputs.sarif-report }}
        category: defectscan:${{ inputs.path }}
