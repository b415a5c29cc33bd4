// Unwinds the stack of a stopped tracee with elfutils' libdw. The library is
// loaded on first use, so that mirls starts without it.
#pragma once

#include "selectors/sandbox/Symbolizer.h"
#include <expected>
#include <memory>
#include <sys/types.h>

struct Dwfl;

namespace mirls {

class RemoteUnwinder {
public:
  /// Reads the modules that \p Pid has loaded so far. The calling thread must
  /// be its tracer.
  static std::expected<RemoteUnwinder, std::string> attachTo(pid_t Pid);

  ArrayRef<ModuleMapping> getMappings() const { return Mappings; }
  /// Returns up to \p MaxDepth call sites, starting with the call of the
  /// current function.
  std::vector<CodeAddress> unwindCallers(uint32_t MaxDepth) const;

private:
  RemoteUnwinder() = default;

  pid_t Pid = 0;
  std::shared_ptr<Dwfl> Session;
  std::vector<ModuleMapping> Mappings;
};

} // namespace mirls
