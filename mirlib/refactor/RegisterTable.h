// Moves a register's class from `registers:` into the function body.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// Returns the reason why \p Entry must remain in `registers:`, or an empty
/// string.
std::string getReasonToKeepEntry(const Section &Function,
                                 const YamlNode &Entry);

/// Appends the edits that write the class of \p Entry where LLVM prints it.
void writeClassInBody(const Section &Function, const YamlNode &Entry,
                      std::vector<TextEdit> &Edits);

} // namespace mirls
