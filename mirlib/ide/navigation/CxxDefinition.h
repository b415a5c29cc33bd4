// Finds the source of a stack frame in an LLVM checkout.
#pragma once

#include "mirlib/backend/Stacks.h"
#include "mirlib/support/LLVM.h"
#include <optional>

namespace mirls {

struct CxxLocation {
  std::string Path;
  /// One-based.
  uint32_t Line = 0;
};

/// Returns `method` for `ns::Class::method`.
StringRef getUnqualifiedName(StringRef Function);

/// Returns the line of \p Frame, if it has one and its file exists where it was
/// compiled or in \p Checkout. Otherwise returns the definition of its function
/// in \p Checkout, which may be empty. \p GetBackendName returns the directory
/// in `lib/Target` to search.
std::optional<CxxLocation>
findFrameSource(const StackFrame &Frame, StringRef Checkout,
                llvm::function_ref<std::string()> GetBackendName);

} // namespace mirls
