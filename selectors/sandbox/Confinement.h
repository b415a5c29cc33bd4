#pragma once

namespace mirls {

struct CrashRecord;

/// Compiles the filter, so that processes forked afterwards need not.
void prepareConfinement();

/// Restricts this process to computing, allocating up to the memory limit, and
/// using its open descriptors. It cannot open a file or a socket, start a
/// program, or signal another process. An attempt to open a file is recorded in
/// \p Record. Returns false if the kernel does not support seccomp filters.
/// abort() calls the handler of SIGABRT, which must not return.
bool confineWorker(CrashRecord &Record);

} // namespace mirls
