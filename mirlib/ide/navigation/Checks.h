// Navigation for FileCheck prefixes and variables.
#pragma once

#include "mirlib/ide/navigation/NavigationLink.h"
#include "mirlib/source/SourceFile.h"

namespace mirls {

struct CheckSymbolLinks {
  /// For a variable, its captures or `-D` flags. For a prefix, the RUN lines
  /// that enable it.
  std::vector<NavigationLink> Definitions;
  std::vector<NavigationLink> Uses;
};

/// Returns the links of the prefix or variable at \p Pos, in a directive or on
/// a RUN line. A prefix can have thousands of uses, so only those in \p
/// SearchScope are returned.
std::optional<CheckSymbolLinks>
findCheckSymbolAt(const SourceFile &File, Position Pos,
                  ArrayRef<Section> SearchScope);

} // namespace mirls
