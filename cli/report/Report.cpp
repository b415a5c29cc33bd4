#include "cli/report/Report.h"
#include "mirlib/support/Columns.h"

namespace mirls {

static uint32_t getDisplayColumn(const SourceFile &File, Position Pos) {
  const StringRef Line = File.getLine(Pos.Line);
  const uint32_t Column =
      convertFromByteColumn(Line, Pos.Column, ColumnUnit::CodePoint);
  const bool IncludesBOM =
      Pos.Line == 0 && Column > 0 && Line.starts_with(ByteOrderMark);
  return Column + 1 - IncludesBOM;
}

static ReportedFinding::Span convertToSpan(const SourceFile &File, Range Loc) {
  return {Loc.Begin.Line + 1, getDisplayColumn(File, Loc.Begin),
          Loc.End.Line + 1, getDisplayColumn(File, Loc.End)};
}

static bool isUtf8ContinuationByte(char Byte) { return (Byte & 0xC0) == 0x80; }

constexpr size_t ContextBytes = 200;

static std::string truncateEnd(StringRef Text) {
  const StringRef Excess =
      Text.substr(ContextBytes).drop_while(isUtf8ContinuationByte);
  return Excess.empty() ? Text.str()
                        : Text.drop_back(Excess.size()).str() + "...";
}

static std::string truncateStart(StringRef Text) {
  if (Text.size() <= ContextBytes)
    return Text.str();
  return "..." +
         Text.take_back(ContextBytes).drop_while(isUtf8ContinuationByte).str();
}

ReportedFinding::ReportedFinding(const SourceFile &File, Diagnostic Diag)
    : Path(File.getPath()), Loc(convertToSpan(File, Diag.Loc)),
      Level(Diag.Level), Rule(std::move(Diag.Rule)),
      Message(std::move(Diag.Message)) {
  for (Fix &SuggestedFix : Diag.Fixes) {
    Fixes.push_back({std::move(SuggestedFix.Title), SuggestedFix.IsSafe});
    for (TextEdit &Edit : SuggestedFix.Edits)
      Fixes.back().Edits.emplace_back(convertToSpan(File, Edit.Loc),
                                      std::move(Edit.NewText));
  }
  // A finding without a range applies to the whole file, which may be binary.
  if (Diag.Loc == Range())
    return;
  const auto [Begin, End] = Diag.Loc;
  const StringRef Line = File.getLine(Begin.Line);
  const size_t EndColumn = End.Line == Begin.Line ? End.Column : Line.size();
  StringRef Prefix = Line.take_front(Begin.Column);
  Prefix.consume_front(ByteOrderMark);
  LinePrefix = truncateStart(Prefix);
  HighlightedText = truncateEnd(Line.slice(Begin.Column, EndColumn));
  LineSuffix = truncateEnd(Line.substr(EndColumn));
}

} // namespace mirls
