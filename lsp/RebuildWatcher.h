#pragma once

#include "mirlib/backend/Backend.h"
#include <functional>
#include <thread>

namespace mirls::lsp {

/// Calls OnChange on a background thread whenever the backend's identity
/// changes. It polls, because a linker replaces its output file, a
/// shared-library build changes only the libraries, and the files may be on a
/// network file system.
class RebuildWatcher {
public:
  RebuildWatcher(std::shared_ptr<Backend> LLVM, std::function<void()> OnChange);

private:
  std::jthread Thread;
};

} // namespace mirls::lsp
