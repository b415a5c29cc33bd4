#include "mirlib/refactor/IRReferences.h"

namespace mirls {

std::optional<Replacement> removeIRName(StringRef Line, StringRef Name) {
  StringRef TextBefore = sliceBetween(Line.begin(), Name.begin()).rtrim();
  StringRef TextAfter = sliceBetween(Name.end(), Line.end()).ltrim();
  auto EraseRange = [](const char *Begin, const char *End) {
    return Replacement{sliceBetween(Begin, End), ""};
  };
  if (!Name.starts_with("%"))
    return TextBefore.consume_back(".")
               ? std::optional(EraseRange(TextBefore.end(), Name.end()))
               : std::nullopt;

  if (Name.starts_with("%ir.")) {
    if (TextAfter.starts_with("+") || TextAfter.starts_with("-"))
      return Replacement{Name, "unknown-address"};
    for (StringRef Keyword : {"from", "into", "on"})
      if (TextBefore.consume_back(Keyword))
        return EraseRange(TextBefore.rtrim().end(), Name.end());
    return std::nullopt;
  }

  // Name is a basic block attribute, alone or in a list.
  if (!TextBefore.ltrim().starts_with("bb."))
    return std::nullopt;
  if (TextBefore.consume_back(","))
    return EraseRange(TextBefore.end(), Name.end());
  if (!TextBefore.consume_back("("))
    return std::nullopt;
  if (TextAfter.consume_front(")"))
    return EraseRange(TextBefore.rtrim().end(), TextAfter.begin());
  return EraseRange(Name.begin(), TextAfter.ltrim(", \t").begin());
}

} // namespace mirls
