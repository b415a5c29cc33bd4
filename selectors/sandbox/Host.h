// The Linux-specific system calls that the language server uses.
#pragma once

#include <cstdint>

namespace mirls {

/// Returns a descriptor that becomes readable when the process \p Pid exits.
/// Returns -1 unless \p Pid is an ancestor, because an ID from outside a
/// container identifies a different process inside it.
int watchAncestorProcess(int64_t Pid);

/// Enlarges the buffer of the pipe \p FD, so that a large message needs fewer
/// context switches.
void enlargePipeBuffer(int FD);

/// Returns the allocator's free pages to the kernel.
void releaseFreeMemory();

} // namespace mirls
