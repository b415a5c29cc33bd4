#include "mirlib/ide/NameMatch.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::optional<NameMatchKind> matchName(StringRef Query, StringRef Name) {
  size_t NumMatched = 0;
  for (size_t I = 0; I < Name.size() && NumMatched < Query.size(); ++I)
    NumMatched += llvm::toLower(Name[I]) == llvm::toLower(Query[NumMatched]);
  if (NumMatched < Query.size())
    return std::nullopt;
  if (Name.size() == Query.size())
    return NameMatchKind::Exact;
  if (Name.starts_with_insensitive(Query))
    return NameMatchKind::Prefix;
  return Name.contains_insensitive(Query) ? NameMatchKind::Substring
                                          : NameMatchKind::Subsequence;
}

} // namespace mirls
