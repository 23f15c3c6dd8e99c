# shellcheck shell=bash
# Sources with no finding, with two warnings, and with an error.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "${BASH_SOURCE[0]}")/cases.bash"

cat >clean.cu <<'EOF'
__global__ void k() {}
int main() {
  k<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
EOF

cat >warns.cu <<'EOF'
__global__ void k() {}
int main() {
  k<<<1, 2048>>>();
}
EOF

cat >fails.cu <<'EOF'
void host();
__global__ void k() { host(); }
EOF
