#!/usr/bin/env bash
# Under make -j, no more jobs run than make allows, and every token goes back.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

toolkit=$(opencuda --version | sed -n 's/^CUDA .* in //p')
# Each run waits until WANTED of them are running, and notes how many it then sees.
cat >counting-ptxas <<END
#!/bin/bash
mkdir running/\$\$
for _ in {1..600}; do
  count=\$(ls running | wc -l)
  [[ \$count -ge \$WANTED || -s seen ]] && break
  sleep 0.1
done
echo \$count >>seen
sleep 0.3
rmdir running/\$\$
exec "$toolkit/bin/ptxas" "\$@"
END
chmod +x counting-ptxas
mkdir running

most_at_once() {
  rm -f seen
  WANTED=$1 succeeds "${@:2}"
  omits warning
  omits tokens
  [[ $(sort -n seen | tail -n 1) == "$1" ]] || fail "${*:2}: not $1 at once, but: $(cat seen)"
}

compile="opencuda --offload-arch=sm_80,sm_90,sm_120 --ptxas=$PWD/counting-ptxas -c k.cu"
printf 'shared:\n\t+%s --offload-jobs=8\nplain:\n\t%s\n' "$compile" "$compile" >Makefile
unset MAKEFLAGS
most_at_once 2 make -j2 shared
most_at_once 3 make -j4 shared
most_at_once 1 make -j4 plain

# The form of make 4.4 and Ninja.
mkfifo tokens
exec 3<>tokens
printf x >&3
read -ra words <<<"$compile"
most_at_once 2 env MAKEFLAGS="-j2 --jobserver-auth=fifo:$PWD/tokens" "${words[@]}" --offload-jobs=8
read -r -n 1 -t 5 -u 3 token
[[ $token == x ]] || fail "the token did not come back"
