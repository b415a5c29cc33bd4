#include "mirlib/syntax/Dump.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// LiveIntervals prints these two headings, with the intervals between them,
/// before the function.
constexpr llvm::StringLiteral IntervalsMarker = "********** INTERVALS ";
constexpr llvm::StringLiteral InstrsMarker = "********** MACHINEINSTRS ";

/// Parses a banner after any margin, or the verifier's `# After Title`.
static std::optional<DumpBanner> findBanner(StringRef Line) {
  if (const size_t Offset = Line.find(DumpBannerMarker);
      Offset != StringRef::npos)
    return parseDumpBanner(Line.substr(Offset));
  for (StringRef Marker : {"# After ", "# Before "})
    if (Line.contains(Marker))
      return DumpBanner{.PassTitle = Line.split(Marker).second.rtrim(),
                        .IsBefore = Marker.contains("Before")};
  return std::nullopt;
}

std::pair<StringRef, StringRef> splitSlotIndex(StringRef Line) {
  Line = Line.trim();
  const size_t DigitCount = Line.take_while(llvm::isDigit).size();
  if (!DigitCount || !Line.substr(DigitCount).starts_with("B"))
    return {Line.take_front(0), Line};
  return {Line.take_front(DigitCount + 1), Line.substr(DigitCount + 1).ltrim()};
}

StringRef Dump::removeMargin(StringRef Line) const {
  const bool IsRemoved = MarginWidth == 1 && Line.starts_with("-");
  return Line.substr(IsRemoved ? Line.size() : MarginWidth);
}

static bool isBlockLabelLine(StringRef Line) {
  return splitSlotIndex(Line).second.starts_with("bb.");
}

TextKind classifyText(StringRef Text) {
  Text.consume_front(ByteOrderMark);
  bool HasHeader = false, HasMarker = false;
  while (!Text.empty()) {
    const StringRef Line = takeLine(Text);
    if (Line.starts_with("name:") || Line.starts_with("body:") ||
        Line.starts_with("--- |"))
      return TextKind::MIR;
    if (Line.starts_with(DumpBannerMarker) ||
        (HasHeader && isBlockLabelLine(Line)))
      return TextKind::Log;
    HasHeader |= Line.starts_with(DumpHeaderMarker);
    HasMarker = HasMarker || Line.contains(DumpHeaderMarker) ||
                Line.contains(DumpBannerMarker) ||
                Line.contains(VerifierReportMarker);
  }
  return HasMarker ? TextKind::Log : TextKind::Unknown;
}

/// Returns the first line of \p Text that contains \p Marker at or after \p
/// Cursor and that a diff does not show as removed, or the empty end of \p
/// Text.
static StringRef findMarkedLine(StringRef Text, const char *Cursor,
                                StringRef Marker) {
  for (;;) {
    const size_t Offset = Text.find(Marker, Cursor - Text.begin());
    if (Offset == StringRef::npos)
      return Text.take_back(0);
    const StringRef Line = getEnclosingLine(Text, Text.begin() + Offset);
    if (!Line.starts_with("-#"))
      return Line;
    Cursor = Line.end();
  }
}

static StringRef getPreviousLine(StringRef Text, StringRef Line) {
  StringRef Before = sliceBetween(Text.begin(), Line.begin());
  Before.consume_back("\n");
  Before.consume_back("\r");
  return getEnclosingLine(Before, Before.end());
}

/// Returns the first line of the dump that has \p Header: its banner if it has
/// one.
static StringRef findFirstDumpLine(StringRef Text, StringRef Header) {
  StringRef FirstLine = Header;
  if (const StringRef Line = getPreviousLine(Text, Header);
      Line.starts_with("-#")) {
    FirstLine = Line;
  } else if (Line.contains(InstrsMarker)) {
    const size_t Offset =
        sliceBetween(Text.begin(), Line.begin()).rfind(IntervalsMarker);
    FirstLine = Offset == StringRef::npos
                    ? Line
                    : getEnclosingLine(Text, Text.begin() + Offset);
  }
  const StringRef Line = getPreviousLine(Text, FirstLine);
  return findBanner(Line) ? Line : FirstLine;
}

std::vector<StringRef> splitLog(StringRef Log) {
  std::vector<StringRef> Parts;
  StringRef Remaining = Log;
  auto SplitBefore = [&](StringRef Line) {
    if (Line.begin() == Remaining.begin())
      return;
    Parts.push_back(sliceBetween(Remaining.begin(), Line.begin()));
    Remaining = sliceBetween(Line.begin(), Log.end());
  };
  StringRef Banner = findMarkedLine(Log, Log.begin(), DumpBannerMarker);
  StringRef Header = findMarkedLine(Log, Log.begin(), DumpHeaderMarker);
  // A dump cannot start before the end of the previous header.
  const char *PreviousHeaderEnd = Log.begin();
  while (!Banner.empty() || !Header.empty()) {
    if (!Banner.empty() && Banner.begin() <= Header.begin()) {
      SplitBefore(Banner);
      Banner = findMarkedLine(Log, Banner.end(), DumpBannerMarker);
      continue;
    }
    SplitBefore(findFirstDumpLine(
        sliceBetween(std::max(Remaining.begin(), PreviousHeaderEnd),
                     Header.end()),
        Header));
    PreviousHeaderEnd = Header.end();
    Header = findMarkedLine(Log, Header.end(), DumpHeaderMarker);
  }
  Parts.push_back(Remaining);
  return Parts;
}

static void parseMachineFunctionDump(StringRef Text, StringRef Header,
                                     Dump &Result) {
  const StringRef Footer = findMarkedLine(Text, Header.end(), DumpFooterMarker);
  // Other output can precede the header on its line, but not the footer.
  const StringRef Margin = Footer.empty()
                               ? Header.split(DumpHeaderMarker).first
                               : Footer.split(DumpFooterMarker).first;
  Result.MarginWidth = Margin == ByteOrderMark ? 0 : Margin.size();
  Result.FunctionName =
      Header.split(DumpHeaderMarker).second.rsplit(": ").first.rtrim(':');
  Result.Text = sliceBetween(Text.begin(), Footer.end());
  Result.TrailingText = sliceBetween(Footer.end(), Text.end());

  const char *CodeEnd = Footer.begin();
  if (Footer.empty())
    CodeEnd = findMarkedLine(Text, Header.end(), VerifierReportMarker).begin();
  Result.Code = sliceBetween(Header.end(), CodeEnd);
  for (StringRef Remaining = Result.Code;
       !Remaining.empty() &&
       !isBlockLabelLine(Result.removeMargin(takeLine(Remaining)));)
    Result.Code = Remaining;
  Result.Tables = sliceBetween(Header.end(), Result.Code.begin());
  if (Footer.empty())
    Result.TrailingText = sliceBetween(CodeEnd, Text.end());
}

Dump parseDump(StringRef Text) {
  Dump Result;
  StringRef Remaining = Text;
  const StringRef FirstLine = takeLine(Remaining);
  const std::optional<DumpBanner> Banner = findBanner(FirstLine);
  if (const StringRef Header =
          findMarkedLine(Text, Text.begin(), DumpHeaderMarker);
      !Header.empty()) {
    Result.Kind = Dump::MachineFunction;
    Result.Banner = Banner.value_or(DumpBanner());
    parseMachineFunctionDump(Text, Header, Result);
  } else if (Banner && FirstLine.ltrim("; ").starts_with(DumpBannerMarker)) {
    Result = {Dump::IR, *Banner, Text.rtrim(), Remaining.rtrim()};
  }
  return Result;
}

Body parseDumpBody(const Dump &Function) {
  Body Result = parseBody(Function.Code, [&](StringRef Line) {
    return splitSlotIndex(Function.removeMargin(Line)).second.begin();
  });
  // A dump lists every successor, so no block falls through implicitly.
  for (Block &B : Result.Blocks)
    if (B.Successors.empty())
      B.Successors.push_back(B.Header.take_back(0));
  return Result;
}

} // namespace mirls
