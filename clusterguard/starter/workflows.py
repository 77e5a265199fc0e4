"""The GitHub workflows of a new project. They install the clusterguard that its requirements name."""

import json

_INSTALL = """\
      - uses: actions/setup-python@v7
        with: {python-version: "3.15"}
      - run: pip install --quiet --no-compile --requirement "$PROJECT/requirements.txt"
"""
_PULL_REQUEST = """\
name: Check the clusters
on: pull_request
permissions:
  contents: read
  pull-requests: write # for the comment
concurrency: # so that an older run does not overwrite a newer one's comment
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true
env:
  PROJECT: FOLDER
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0}
INSTALL
      - run: clusterguard github --base "origin/$GITHUB_BASE_REF"
        env:
          GITHUB_TOKEN: ${{ github.token }}
"""
_DRIFT = """\
# Set the variables and secrets below in the repository's settings. The Google account needs only to read.
name: Look for drift
on:
  schedule: [{cron: "17 3 * * *"}]
  workflow_dispatch:
permissions:
  contents: read
  id-token: write # to sign in to Google without a key
env:
  PROJECT: FOLDER
jobs:
  drift:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        stack: [dev]
    steps:
      - uses: actions/checkout@v7
INSTALL
      - uses: pulumi/actions@v6
      - uses: google-github-actions/auth@v3
        with:
          workload_identity_provider: ${{ vars.GOOGLE_WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.GOOGLE_SERVICE_ACCOUNT }}
      - run: clusterguard drift --stack "$STACK" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
        shell: bash # which, once named, fails the step if any part of a pipe fails
        working-directory: ${{ env.PROJECT }}
        env:
          STACK: ${{ matrix.stack }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }} # for Pulumi Cloud
          PULUMI_BACKEND_URL: ${{ vars.PULUMI_BACKEND_URL }} # for any other backend, such as gs://BUCKET
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
"""


def workflows(folder: str) -> dict[str, str]:
    """Each workflow by its path. `folder` is the project's, from the repository's root."""
    quoted = json.dumps(folder, ensure_ascii=False).replace("${{", "${{ '${{' }}")
    templates = {"clusterguard.yaml": _PULL_REQUEST, "clusterguard-drift.yaml": _DRIFT}
    return {
        f".github/workflows/{name}": template.replace("INSTALL\n", _INSTALL).replace("FOLDER", quoted)
        for name, template in templates.items()
    }
