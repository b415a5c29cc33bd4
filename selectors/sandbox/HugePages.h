// A new worker spends more time in page faults, and in copying and freeing page
// tables, than a small job spends in LLVM. Huge pages avoid most of that. Each
// function does nothing if the kernel has no transparent huge pages.
#pragma once

#include <cstddef>

namespace mirls {

/// For a worker: gives the next \p ByteCount bytes of its heap huge pages.
void reserveHugePageHeap(size_t ByteCount);

/// Lets the zygotes that are forked later copy the program's code to huge
/// pages. That takes memory of the program's size, so the server does not.
void allowHugePageCode();

/// For the zygote, before each fork: moves its code and its heap to huge pages,
/// once it has forked enough workers to pay for that.
void prepareHugePagesForFork();

} // namespace mirls
