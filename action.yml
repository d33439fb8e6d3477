name: profvet check
description: Builds profvet, puts it on PATH, and checks LLVM profiles. Runs on Linux, macOS and Windows.
inputs:
  paths:
    description: Profiles, and folders and archives of them, one a line
    default: ""
  include:
    description: In folders and archives, check only the files that match these patterns, one a line
    default: ""
  exclude:
    description: In folders and archives, pass over the files that match these patterns, one a line
    default: ""
  options:
    description: Options of profvet check, separated by spaces or lines. Put double quotes around a value that has spaces.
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
        INPUT_INCLUDE: ${{ inputs.include }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_INSTALL_ONLY: ${{ inputs.install-only }}
