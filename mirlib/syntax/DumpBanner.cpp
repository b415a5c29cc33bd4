#include "mirlib/syntax/DumpBanner.h"

namespace mirls {

std::string DumpBanner::formatPosition() const {
  const StringRef Pass = PassArgument.empty() ? PassTitle : PassArgument;
  return Pass.empty() ? "" : (IsBefore ? "before " : "after ") + Pass.str();
}

std::optional<DumpBanner> parseDumpBanner(StringRef Line) {
  DumpBanner Banner;
  Banner.IsMachineFunctionPass = Line.consume_front("# ");
  Line.consume_front("; ");
  if (!Line.consume_front(DumpBannerMarker))
    return std::nullopt;
  Banner.IsBefore = Line.consume_front("Before ");
  if (!Banner.IsBefore && !Line.consume_front("After "))
    return std::nullopt;
  // The IR may follow on the same line.
  Line = Line.split(" ***").first;
  if (Line.ends_with(" omitted because no change") ||
      Line.ends_with(" filtered out") || Line.ends_with(" (invalidated)"))
    return std::nullopt;
  if (const auto [Title, Suffix] = Line.rsplit(" ("); Suffix.contains(')')) {
    Banner.PassTitle = Title;
    Banner.PassArgument = Suffix.split(')').first;
  } else {
    Banner.PassTitle = Line.split(" on ").first;
  }
  return Banner;
}

std::optional<StringRef> parseDumpedFunctionName(StringRef Line) {
  if (!Line.consume_front(DumpHeaderMarker))
    return std::nullopt;
  return Line.rsplit(':').first;
}

bool isDumpedFunctionEnd(StringRef Line) {
  return Line.starts_with(DumpFooterMarker);
}

} // namespace mirls
