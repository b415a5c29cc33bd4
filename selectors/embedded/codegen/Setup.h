#pragma once

namespace mirls {

/// Registers the targets, passes and flags that llc has. Runs in the zygote,
/// so that mirls's own process never holds LLVM's global state.
void setUpLLVM();

} // namespace mirls
