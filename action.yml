name: keepgreen verify
description: Tests a branch against its base, fails only for what the branch broke, and puts the receipt in the job's summary.

inputs:
  base:
    description: The commit that the work started from. The checkout needs its history, so give it a fetch-depth of 0.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  working-directory:
    description: A folder of the repository.
    default: .

runs:
  using: composite
  steps:
    - name: Build keepgreen
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --workspaces=false --include=dev --ignore-scripts --no-audit --no-fund && npm run --silent build
    - name: Verify the branch
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      run: node "$GITHUB_ACTION_PATH/dist/keepgreen.cjs" verify --base="$BASE" --markdown | tee -a "$GITHUB_STEP_SUMMARY"
