// Computes where a test's generated CHECK lines are inserted.
#pragma once

#include "mirlib/test/Directives.h"

namespace mirls {

/// The insertion point for one function's CHECK lines.
struct CheckSite {
  std::string Function;
  /// The checks are inserted before this line.
  uint32_t Line = 0;
  unsigned Indent = 0;
  /// Whether Line is inside the function's only basic block.
  bool IsSingleBlock = false;
};

/// Returns a site for each machine function with a body, or for each function
/// definition of a `.ll` file.
std::vector<CheckSite> findCheckSites(const SourceFile &File);

/// Whether \p Text, a slice of \p ParentSection, is inside a document of a
/// `.mir` file or a definition of a `.ll` file.
bool isInsideDefinition(const SourceFile &File, const Section &ParentSection,
                        StringRef Text);

/// Returns the indentation and comment marker before \p Directive, or
/// std::nullopt if other text precedes it on its line.
std::optional<StringRef> getCommentLeader(const SourceFile &File,
                                          const OwnedDirective &Directive);

} // namespace mirls
