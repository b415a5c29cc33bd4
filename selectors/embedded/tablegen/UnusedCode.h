#pragma once

#include "mirlib/backend/TableGen.h"

namespace mirls {

/// Overwrites the code in \p Files that takes most of TableGen's time, without
/// changing any offset or which records of \p UsedClasses exist: anonymous
/// records of other classes, such as patterns; the `!instances` lists of such
/// records; and the instructions' TSFlags and scheduling classes.
void eraseUnusedTableGenCode(llvm::MutableArrayRef<TableGenFile> Files,
                             ArrayRef<StringRef> UsedClasses);

} // namespace mirls
