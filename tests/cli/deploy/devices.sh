#!/usr/bin/env bash
# Virtual GPUs, a mock of real ones, and a saved matrix, which is made up in nvidia-smi's layout.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

saved=$ROOT/tests/cli/deploy/topology.txt

# reports FILTER VALUE ARGUMENT...
reports() {
  OUTPUT=$(opencuda devices --json "${@:3}" | jq -c "$1")
  [[ $OUTPUT == "$2" ]] || fail "$1 is $OUTPUT, not $2"
}

reports '[.virtual, .devices[].arch]' '[true,"sm_80","sm_90","sm_90"]' --devices "A100,sm_90 9.0"
reports '.devices[1].peer_access' '[false,true,true]' --devices virtual:sm_80,sm_90,sm_90
CUDA_VISIBLE_DEVICES=1 reports '[.devices[].arch]' '["sm_120"]' --devices "sm_80,RTX 5090"
succeeds opencuda devices --devices sm_80,sm_90
prints "Virtual NVIDIA H100" "Peer access"
expect_status 2 opencuda devices --devices sm_81
expect_status 1 env CUDA_VISIBLE_DEVICES=-1 opencuda devices
prints "no device is visible"

summary='[.nvlink_groups, .devices[2].links, .devices[2].cpus, .devices[2].numa_node, .devices[2].nearest_cards]'
expected='[[[0,1]],["SYS","SYS","X","PIX"],"16-31,48-63","1",["NIC1"]]'
reports "$summary" "$expected" "$saved"
{ echo '$ nvidia-smi topo -m' && expand "$saved" | tr -d '\033' | sed 's/$/\r/'; } >pasted.txt
reports "$summary" "$expected" --topology pasted.txt
succeeds opencuda devices "$saved"
prints "NV12: 12 NVLinks" "NVLink joins devices 0, 1"

# refuses MESSAGE SED_SCRIPT
refuses() {
  sed "$2" "$saved" >damaged.txt
  expect_status 1 opencuda devices damaged.txt
  prints "damaged.txt: $1"
}
refuses "it has no header" 1d
refuses "it ends before the row of GPU2" 3q
refuses "line 3: expected the row of GPU1" 3d
refuses "line 2: expected a link such as NV4, PIX or SYS in column 2 of GPU0, not 'OK'" s/NV12/OK/
refuses "line 3: the rows of GPU1 and GPU0 disagree" 2s/NV12/NV4/
refuses "line 17: a second machine's matrix" "\$r $saved"

# The mock's devices 0 and 1 are nvidia-smi's GPU3 and GPU2.
mkdir tools
cat >tools/nvidia-smi <<END
#!/bin/sh
[ "\$1" = topo ] && exec cat "$saved"
echo GPU-hidden
echo GPU-hidden-too
echo GPU-02020202-0202-0202-0202-020202020202
echo GPU-01010101-0101-0101-0101-010101010101
END
chmod +x tools/nvidia-smi
export OPENCUDA_DEVICES=auto LD_LIBRARY_PATH=$OPENCUDA_BUILD/tests/mock PATH=$PWD/tools:$PATH
MOCK_DEVICES="90 90" reports '[.virtual, (.devices[0] | .peer_access, .links, .numa_node)]' \
  '[false,[true,true],["X","PIX"],"1"]'
succeeds env MOCK_DEVICES="90 90 80" opencuda devices
prints "the links are not known" "Mock GPU 2"
omits "context on device"
