// The --filter, --filter-out and --filter-out-after options of UTC_ARGS.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Regex.h"
#include <vector>

namespace mirls {

class LineFilter {
public:
  enum FilterKind { Include, Exclude, ExcludeAfter };

  /// \p Pattern uses Python's regex syntax. Fails for a construct that POSIX
  /// lacks, or whose matching time is not bounded.
  llvm::Error addFilter(FilterKind Kind, StringRef Pattern);
  bool empty() const { return Filters.empty(); }

  /// Whether two selected lines may have an unselected line between them.
  bool skipsLines() const;

  /// Returns the \p Lines that pass the filters. The first matching filter
  /// decides.
  std::vector<StringRef> selectLines(ArrayRef<StringRef> Lines) const;
  /// Applies selectLines() to the lines of \p Body that are not blank.
  std::string filterLines(StringRef Body) const;

private:
  bool shouldKeepLine(StringRef Line) const;

  std::vector<std::pair<FilterKind, llvm::Regex>> Filters;
};

} // namespace mirls
