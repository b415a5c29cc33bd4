#include "mirlib/backend/Tool.h"

namespace mirls {

std::optional<ToolKind> getToolKind(StringRef Program) {
  if (llvm::is_contained({"cat", "grep", "sed"}, Program))
    return ToolKind::System;
  if (llvm::is_contained({"count", "split-file"}, Program))
    return ToolKind::LLVMUtility;
  if (llvm::is_contained({"llvm-dwarfdump", "llvm-mc", "llvm-objdump",
                          "llvm-readelf", "llvm-readobj", "opt"},
                         Program))
    return ToolKind::LLVMTool;
  return std::nullopt;
}

} // namespace mirls
