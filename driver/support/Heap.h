#pragma once

namespace opencuda {

/// Makes this process allocate from huge pages, where the system gives them on request. Call it
/// after a fork, which would have to split them.
void preferHugePages();

} // namespace opencuda
