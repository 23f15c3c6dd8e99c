#!/usr/bin/env bash
# List items that the runtime could not move are compile errors, with their lines.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >rows.c <<'EOF'
int *rows[4];
void update(int n) {
#pragma omp target update to(rows[0 : n][0 : 8])
}
EOF
fails opencuda --offload-arch=sm_90 -c rows.c
prints "rows.c:3" "cannot update a section of each pointer"

sed -i 's/update to(.*/enter data map(iterator(i = 0 : n), to : rows[i][0 : 8])/' rows.c
fails opencuda --offload-arch=sm_90 -fopenmp-version=52 -c rows.c
prints "rows.c:3" "an iterator in a map clause is not supported"

cat >call.cpp <<'EOF'
struct Point { int x; } &find();
void use() {
#pragma omp target map(find().x)
  {}
}
EOF
fails opencuda --offload-arch=sm_90 -c call.cpp
prints "call.cpp:3" "expected addressable lvalue"

cat >operator.cpp <<'EOF'
struct Row { int *items; };
struct Rows { Row &operator[](int); Row *operator->(); };
struct Sizes { int operator[](int); };
template <typename T> void use(T rows, Row row, Sizes sizes) {
#pragma omp target enter data map(to : row.items[sizes[0] : sizes[1]])
#pragma omp target enter data map(to : rows->items[0 : 4])
#pragma omp target update to(row, rows[1].items[0 : 4])
}
template void use(Rows, Row, Sizes);
EOF
fails opencuda --offload-arch=sm_90 -c operator.cpp
prints operator.cpp:6 operator.cpp:7 "cannot start from an overloaded operator"
omits operator.cpp:5

cat >segment.c <<'EOF'
__attribute__((address_space(257))) int counter;
void use(void) {
#pragma omp target map(counter)
  counter = 1;
}
EOF
fails opencuda --offload-arch=sm_90 -c segment.c
prints segment.c:4 "cannot map 'counter', which is in a named address space"
