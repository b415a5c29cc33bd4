// The lines that delimit a dump of llc's -print-before and -print-after flags.
#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>

namespace mirls {

inline constexpr llvm::StringLiteral DumpBannerMarker = "*** IR Dump ";
inline constexpr llvm::StringLiteral DumpHeaderMarker =
    "# Machine code for function ";
inline constexpr llvm::StringLiteral DumpFooterMarker =
    "# End machine code for function ";

/// `# *** IR Dump After Legalizer (legalizer) ***:`
struct DumpBanner {
  StringRef PassTitle;
  /// Empty if the banner has only a title, as the new pass manager's has.
  StringRef PassArgument;
  bool IsBefore = false;
  /// Whether the line starts with `#`, as only a machine function pass's does.
  bool IsMachineFunctionPass = false;

  /// Returns "after PASS" or "before PASS", or an empty string without a pass.
  std::string formatPosition() const;
};

/// Returns nullopt also for a banner of -print-changed that no dump follows.
std::optional<DumpBanner> parseDumpBanner(StringRef Line);

/// Returns `f` if \p Line is `# Machine code for function f: IsSSA`.
std::optional<StringRef> parseDumpedFunctionName(StringRef Line);

/// Whether \p Line is `# End machine code for function f.`
bool isDumpedFunctionEnd(StringRef Line);

} // namespace mirls
