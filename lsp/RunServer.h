// The language server's entry point for the command line.
#pragma once

#include "mirlib/lint/Linter.h"
#include <functional>

namespace mirls::lsp {

struct ServerOptions {
  /// Returns the backend for the `llc` setting; an empty \p Llc selects the
  /// embedded LLVM.
  std::function<std::shared_ptr<Backend>(const std::string &Llc)> CreateBackend;
  /// Called just before the process exits, while other threads may still be
  /// waiting for a backend.
  std::function<void()> BeforeExit;
  unsigned JobCount = 1;
  /// The defaults for the client's settings.
  Overrides Target;
  std::string Llc;
  /// Returns a descriptor that becomes readable when the editor's process
  /// exits, or -1.
  int (*WatchProcess)(int64_t Id) = [](int64_t) { return -1; };
  /// Called when a document has been closed and its results freed.
  void (*AfterClose)() = [] {};
};

/// Serves one client on standard input and output, then exits the process.
[[noreturn]] void runServer(const ServerOptions &ServerOpts);

} // namespace mirls::lsp
