name: clusterguard
description: Refuses a pull request that would replace or remove a Kubernetes cluster, or that the platform would reject.

inputs:
  base:
    description: The git ref that is deployed. Check out with fetch-depth 0.
    default: origin/${{ github.base_ref || github.event.repository.default_branch }}
  paths:
    description: Files and folders to look at, one on each line. By default, the whole repository.
    default: ""
  exceptions:
    description: A file of approvals and waivers for manifests and deleted stacks.
    default: ""

outputs:
  markdown:
    description: The path of the report as a pull request comment.
    value: ${{ steps.check.outputs.markdown }}
  sarif:
    description: The path of the report as SARIF.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install clusterguard
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/clusterguard"
        grep -v '^-e' "$GITHUB_ACTION_PATH/requirements.txt" > "$RUNNER_TEMP/clusterguard/pins.txt"
        "$RUNNER_TEMP/clusterguard/bin/pip" install --quiet --no-compile -c "$RUNNER_TEMP/clusterguard/pins.txt" "$GITHUB_ACTION_PATH"

    - id: check
      name: Check the change
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        PATHS: ${{ inputs.paths }}
        EXCEPTIONS: ${{ inputs.exceptions }}
      run: |
        arguments=("--base=$BASE")
        if [ -n "$EXCEPTIONS" ]; then arguments+=("--exceptions=$EXCEPTIONS"); fi
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("./$path"); fi
        done <<< "$PATHS"
        check() { "$RUNNER_TEMP/clusterguard/bin/clusterguard" check "${arguments[@]}" --format "$1"; }

        for format in markdown sarif; do
          check "$format" > "$RUNNER_TEMP/clusterguard.$format" || [ $? = 1 ] || exit 2
          echo "$format=$RUNNER_TEMP/clusterguard.$format" >> "$GITHUB_OUTPUT"
        done
        cat "$RUNNER_TEMP/clusterguard.markdown" >> "$GITHUB_STEP_SUMMARY"
        check github
