// The subtarget attributes of the IR that have an equivalent llc flag.
#pragma once

#include "mirlib/source/Document.h"

namespace mirls {

/// For example `"target-cpu"="cortex-m4"`, which corresponds to `-mcpu`.
struct SubtargetAttribute {
  StringRef Name, Flag;
  /// A slice of the IR.
  StringRef Value;
};

/// Returns the first occurrence of each name and value pair. The result is
/// cached in \p IR.
std::vector<SubtargetAttribute> getSubtargetAttributes(const Document &IR);

/// Whether \p Word needs no quoting or escaping in either a shell or lit.
bool isSafeInRunLine(StringRef Word);

} // namespace mirls
