#include "driver/migrate/rust/Rust.h"

namespace opencuda::migrate::rust {

const Target target = {.name = "rust", .title = "Rust"};

} // namespace opencuda::migrate::rust
