// Reads and prints the user's description of one side of a comparison.
#pragma once

#include "mirlib/test/compare/Compilation.h"

namespace mirls {

/// Parses \p Value as the arguments of a RUN line's llc. An error names \p
/// OptionName.
llvm::Expected<LlcFlags> parseSideFlags(const Twine &OptionName,
                                        StringRef Value, Backend &LLVM);

/// Returns the name of the LLVM, followed by the extra flags.
std::string describeComparisonSide(const ComparisonSide &Side);

} // namespace mirls
