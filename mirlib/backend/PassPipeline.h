#pragma once

#include "mirlib/backend/PassRoles.h"
#include "mirlib/backend/Trace.h"

namespace mirls {

/// The passes that llc runs for some flags, in order, up to the assembly
/// printer. A pass that runs twice is listed twice.
struct DefaultPipeline {
  std::vector<PassName> Passes;

  /// Returns the index of the first pass named \p Name at or after \p
  /// StartIndex. An empty \p Name matches no pass.
  std::optional<size_t> findPass(StringRef Name, size_t StartIndex = 0) const;
  /// The index of the first pass that has \p Role.
  std::optional<size_t> findPass(PassRole Role) const;
  /// Returns the pass named \p Name, with its title if it is in Passes.
  PassName resolvePass(StringRef Name) const;
  /// Formats pass \p Index for -start-before or -stop-after: `machine-cp,1` is
  /// the second instance of machine-cp.
  std::string formatPassArgument(size_t Index) const;
};

} // namespace mirls
