// Finds comments that resemble FileCheck directives but that FileCheck ignores.
#pragma once

#include "mirlib/lint/FileContext.h"

namespace mirls {

struct IgnoredDirective {
  enum IgnoredKind {
    /// A RUN line enables the prefix, but no colon directly follows the name.
    MissingColon,
    /// The name is a misspelling of a directive that a RUN line enables.
    Misspelled,
    /// The directive is well-formed, but no RUN line enables its prefix.
    InactivePrefix,
  };

  IgnoredKind Kind;
  CheckDirective Directive;
  /// For Misspelled, the correct directive name.
  std::string CorrectedName;
};

/// Calls \p Callback for each ignored directive of \p Kind, in file order. Does
/// nothing if the prefixes of a FileCheck invocation cannot be determined.
void forEachIgnoredDirective(
    const FileContext &C, IgnoredDirective::IgnoredKind Kind,
    llvm::function_ref<void(const Section &, const IgnoredDirective &)>
        Callback);

} // namespace mirls
