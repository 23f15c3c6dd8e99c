#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# shellcheck source=/dev/null
source <(opencuda completion bash)
touch develop.cu

# offers WORD...: leaves the completions of the last word in $OUTPUT. Bash splits words at "=".
offers() {
  COMP_WORDS=(opencuda "$@")
  COMP_CWORD=$#
  set +e
  _opencuda
  set -e
  OUTPUT="<${COMPREPLY[*]}>"
}

offers dev
prints "<devices develop.cu>"
offers --offload-a
prints "<--offload-arch>"
offers app.cu --offload-arch = sm_80,sm_90
prints "<sm_80,sm_90 sm_80,sm_90a>"
offers bundle app --w
prints "<--with-virtual>"
offers run --checks r
prints "<race>"
offers bundle ap
prints "<>"

# Zsh's own helpers are replaced by ones that print what they are given.
opencuda completion zsh >_opencuda
# shellcheck disable=SC2016 # Zsh expands them.
succeeds zsh -fc 'compdef() { : }; _arguments() { print -rl -- $words[1] "$@" }; source ./_opencuda
  words=(opencuda bundle --); CURRENT=3; _opencuda'
prints bundle "*--with-virtual[Add the virtual GPU" "such as 'libmpi*']:PATTERN:"
omits --offload-arch
expect_status 2 opencuda completion csh
