name: clusterguard
description: Refuses a pull request that would replace or remove a Kubernetes cluster, or that the platform would reject.

inputs:
  base:
    description: The git ref that is deployed. Check out with fetch-depth 0.
    default: origin/${{ github.base_ref || github.event.repository.default_branch }}
  paths:
    description: Files and folders to look at, one on each line. By default, the whole repository.
    default: ""
  plan:
    description: Terraform, OpenTofu or Pulumi plans in JSON, one on each line, to check in place of the repository.
    default: ""
  exceptions:
    description: A file of approvals and waivers for manifests, plans and deleted stacks.
    default: ""
  token:
    description: The token that writes the pull request's comment. Set it to "" for no comment.
    default: ${{ github.token }}
  name:
    description: What tells this comment from others. Set it in a matrix whose jobs check files of the same name.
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
      uses: actions/setup-python@v7
      with:
        python-version: "3.15"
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
        PLAN: ${{ inputs.plan }}
        EXCEPTIONS: ${{ inputs.exceptions }}
        NAME: ${{ inputs.name }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        if [ -n "$PLAN" ] && [ -n "$PATHS" ]; then
          echo "::error title=clusterguard::Give either plan or paths. To check both, use the action twice."
          exit 2
        fi
        arguments=("--name=$NAME")
        if [ -z "$PLAN" ]; then arguments+=("--base=$BASE"); fi
        if [ -n "$EXCEPTIONS" ]; then arguments+=("--exceptions=$EXCEPTIONS"); fi
        while IFS= read -r path; do
          case "$path" in
            "") ;;
            /*) arguments+=("$path") ;;
            *) arguments+=("./$path") ;;
          esac
        done <<< "$PLAN$PATHS"
        "$RUNNER_TEMP/clusterguard/bin/clusterguard" github "${arguments[@]}"
