#!/usr/bin/env bash
# The folder, the order of architectures, the job count and the cache make no difference.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

mkdir "a copy"
cp k.c k.cu "a copy"
for source in k.c k.cu; do
  succeeds opencuda -arch 80,90 $source -o first
  succeeds opencuda -arch 90,80,90 --offload-jobs=1 "$PWD/a copy/$source" -o second
  same_bytes first second
  (cd "a copy" && OPENCUDA_CACHE=off opencuda -arch 80,90 $source -o ../third)
  same_bytes first third
done

succeeds opencuda -arch 90 -c k.c -o first.o
succeeds opencuda -arch 90 -c "$PWD/a copy/k.c" -o second.o
same_bytes first.o second.o

for source in k.c k.cu; do
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' $source; } >"a copy/windows $source"
  succeeds opencuda -arch 80,90 "a copy/windows $source" -o "a copy/my program"
  succeeds env OPENCUDA_DEVICES=virtual:sm_90 "a copy/my program"
  prints "arch 900"
done
