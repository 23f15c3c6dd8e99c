#!/usr/bin/env bash
# Comments silence findings, and may name only rules that exist.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG001 silenced.cu <<'EOF'
#define LAUNCH() k<<<1, 1>>>(0) /* NOLINT(CG001) */
__global__ void k(const char *) {}
void all() { k<<<1, 1>>>(0); } // NOLINT
void reason() { k<<<1, 1>>>(0); } // NOLINT (checked by the caller)
void number() { k<<<1, 1>>>(0); } // NOLINT(CG001): checked by the caller
void name() { k<<<1, 1>>>(0); } /* NOLINT(unchecked-launch) */
void list() { k<<<1, 1>>>(0); } // NOLINT( cg002, bugprone-macro-parentheses , cg001 )
void pattern() { k<<<1, 1>>>(0); } // NOLINT(CG00*)
void another() { k<<<1, 1>>>(0); } // NOLINT(CG002) // found
void spaced() { k<<<1, 1>>>(0); } // NOLINT (CG002) // found
void tidy() { k<<<1, 1>>>(0); } // NOLINT(readability-*, build/include) // found
void text() { k<<<1, 1>>>("// NOLINT"); } // found
// NOLINTNEXTLINE(CG001)
void next() { k<<<1, 1>>>(0); }
void afterNext() { k<<<1, 1>>>(0); } // found
// NOLINTBEGIN(CG001)
void inside() { k<<<1, 1>>>(0); }
// NOLINTEND(CG001)
void outside() { k<<<1, 1>>>(0); } // found
void macro() { LAUNCH(); }
void lines() {
  k<<<1, 1>>>(
      0); // NOLINT(CG001)
}
EOF

finds CG010 directive.c <<'EOF'
void scale(float *x) {
#pragma omp target // NOLINT(CG010)
  x[0] = 1;
#pragma omp target
  x[0] = 1; // found
}
EOF

echo 'int x; // NOLINT(CG999)' >unknown.c
expect_status 1 opencuda lint unknown.c -- "${FLAGS[@]}"
prints "unknown.c:1:11: error: CG000: unknown rule 'CG999'"
