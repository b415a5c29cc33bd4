// Scans MIR text without building a tree. Except for forEachFunctionName(),
// these functions rely on the exact layout of LLVM's MIR printer.
#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>

namespace mirls {

/// Whether llc's \p Output has a machine function.
bool containsMachineFunction(StringRef Output);

/// The YAML of the printed \p Function before its `body:` key.
StringRef getPrintedHeader(StringRef Function);

/// The blocks of the printed \p Function, without the YAML around them.
StringRef getPrintedBody(StringRef Function);

/// Like takeLine(), but includes the continuation lines of a table entry, which
/// the printer wraps after a comma.
StringRef takeUnwrappedLine(StringRef &Remaining);

/// Whether \p Line is a block's `liveins:` list, as opposed to the function's.
bool isBlockLiveInsLine(StringRef Line);

/// The ` name: x,` field, if \p Line is an entry of `stack:`.
std::optional<StringRef> findStackSlotNameField(StringRef Line);

/// Calls \p Callback with the value of each `name:` key that starts a line of
/// \p Text. This is a fast filter: a value need not be a function's name, and
/// its escapes are not decoded.
void forEachFunctionName(StringRef Text,
                         llvm::function_ref<void(StringRef)> Callback);

} // namespace mirls
