#pragma once

#include "lsp/Connection.h"
#include "mirlib/lint/Linter.h"

namespace mirls::lsp {

/// The user's settings; docs/server.md lists their keys.
struct Settings {
  Overrides Target;
  LintOptions Lint;
  /// Empty for the embedded LLVM.
  std::string Llc;
  /// Whether to run the test after each edit and report its failing CHECK
  /// lines.
  bool ShouldRunTests = true;
  /// The settings as received, for the keys that only one feature reads.
  json::Object RawJson;

  /// Returns a copy of these settings, overridden by the values in \p Json.
  Settings applyOverrides(const json::Object &Json) const;
};

} // namespace mirls::lsp
