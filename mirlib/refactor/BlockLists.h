// Edits of a block's `liveins:` and `successors:` lines.
#pragma once

#include "mirlib/source/Document.h"

namespace mirls {

enum class BlockList { Successors, LiveIns };

/// Returns the edit that appends \p Item to \p List, and creates the list if \p
/// B has none. The edit uses document-relative positions.
TextEdit addToBlockList(const Document &Function, const Block &B,
                        BlockList List, StringRef Item, StringRef LineBreak);

/// Returns the edit that removes \p Register, a slice of the live-in list of \p
/// B, with its lane mask and one comma. An empty list remains, which is valid.
TextEdit removeLiveIn(const Document &Function, const Block &B,
                      StringRef Register);

} // namespace mirls
