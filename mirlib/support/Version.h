#pragma once

#include "mirlib/support/LLVM.h"

namespace mirls {

StringRef getVersion();

} // namespace mirls
