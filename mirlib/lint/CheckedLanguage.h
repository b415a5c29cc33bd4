#pragma once

#include "mirlib/lit/FileCheckCommand.h"

namespace mirls {

enum class OutputLanguage { MIR, Assembly, Unknown };

/// Returns what \p Check reads. It is Unknown unless that is only the
/// unfiltered output of an llc that succeeds.
OutputLanguage getCheckedLanguage(const FileCheckCommand &Check);

} // namespace mirls
