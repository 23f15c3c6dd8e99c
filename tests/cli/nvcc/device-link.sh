#!/usr/bin/env bash
# The result of -dlink lets any linker link relocatable code, and a program may hold several.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

project=$ROOT/tests/cli/nvcc/project
read -ra runtime < <(PKG_CONFIG_PATH=$OPENCUDA_BUILD/lib/pkgconfig pkg-config --libs opencuda)
link() { "$(opencuda -print-prog-name=clang++)" main.o "$@" "${runtime[@]}" -o app; }
runs() {
  OPENCUDA_DEVICES=virtual:sm_90 succeeds ./app
  prints "arch 900, program 15, plugin 21"
}

succeeds opencuda-nvcc -arch=sm_90 -dc "$project"/{main.cpp,kernel.cu,plugin.cu,scale.cu}
succeeds opencuda-nvcc -lib scale.o -o libscale.a
fails link kernel.o plugin.o libscale.a
prints __opencuda_link_this_object_with_opencuda_or_dlink
fails opencuda-nvcc -dlink kernel.o
prints "undefined device function 'scaled(int)'"

succeeds opencuda-nvcc -dlink kernel.o plugin.o -L. -lscale
succeeds link kernel.o plugin.o a_dlink.o libscale.a -Wl,--gc-sections
runs

# Our own link step leaves alone what a device link has covered.
succeeds opencuda-nvcc main.o kernel.o plugin.o a_dlink.o libscale.a -o app
runs
[[ $(opencuda inspect app | grep -c 'cubin') == 1 ]] || fail "the device code is there twice"

# Two device links, one of them inside an archive.
succeeds opencuda-nvcc -dlink plugin.o scale.o -o plugin-link.o
succeeds opencuda-nvcc -lib plugin.o plugin-link.o -o libplugin.a
succeeds opencuda-nvcc -dlink kernel.o scale.o -o kernel-link.o
succeeds link kernel.o kernel-link.o libplugin.a scale.o
runs
