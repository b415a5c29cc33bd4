// clang records some of its code generation options in `!llvm.module.flags`.
// A file without a RUN line is compiled with the equivalent llc flags.
#pragma once

#include "mirlib/source/Configuration.h"

namespace mirls {

struct ModuleFlag {
  /// The module flag's key, such as "PIC Level".
  StringRef Key;
  LlcFlags::Flag Equivalent;
};

/// Returns the flags of the module in \p File that change llc's defaults.
SmallVector<ModuleFlag, 3> getModuleFlags(const SourceFile &File);

/// Returns a sentence that names the llc flags that \p Config took from the
/// module, or an empty string if it took none.
std::string describeModuleFlags(const SourceFile &File,
                                const Configuration &Config);

} // namespace mirls
