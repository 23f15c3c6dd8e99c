#!/usr/bin/env bash
# Where chroot is not allowed, the dynamic linker's log stands in for the bare root.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

libc=(/lib64/ld-linux-x86-64.so.2 /lib/x86_64-linux-gnu/lib{c,m}.so.6)
mkdir root
cp --parents -L "${libc[@]}" root
export OPENCUDA_DEVICES=virtual:sm_80,sm_120

enter=()
PATH=$PATH:/usr/sbin
if chroot / true 2>/dev/null; then
  enter=(chroot)
elif unshare --map-root-user chroot / true 2>/dev/null; then
  enter=(unshare --map-root-user chroot)
else
  echo "chroot is not allowed here, so only the dynamic linker's log is checked"
fi

for sample in reduce.cu saxpy.c; do
  opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror "$ROOT/samples/$sample" -o app
  succeeds opencuda bundle app -o dist --with-virtual
  rm -rf app root/moved
  mv dist root/moved

  succeeds env LD_DEBUG=libs root/moved/bin/app
  prints "device 1" right
  outside=$(sed -n 's/.*calling init: //p' <<<"$OUTPUT" | grep -v "^$(pwd -P)/root/moved/" | sort -u)
  [[ -z $(grep -vxF "$(printf '%s\n' "${libc[@]}")" <<<"$outside" || true) ]] ||
    fail "$sample loads more than libc from outside its bundle: $outside"
  for library in root/moved/lib/*.so.*; do
    prints "/${library##*/}"
  done

  if ((${#enter[@]})); then
    succeeds "${enter[@]}" root /moved/bin/app
    prints "device 1" right
  fi
done
