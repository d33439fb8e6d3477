name: profvet check
description: Builds profvet, puts it on PATH, and checks LLVM profiles. Needs a Debian or Ubuntu runner.
inputs:
  paths:
    description: Profiles and folders of profiles, one a line
    default: ""
  options:
    description: Options of profvet check, separated by spaces or lines. Put quotes around a value that has spaces.
    default: ""
  install-only:
    description: With true, only puts profvet on PATH
    default: "false"
runs:
  using: composite
  steps:
    # Inputs reach the script as variables, so that no shell ever parses them.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_INSTALL_ONLY: ${{ inputs.install-only }}
