#include "mirlib/trace/Assembly.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::string AsmLine::formatComment() const {
  if (Encoding.empty())
    return "";
  std::string Text = SpillComment + (SpillComment.empty() ? "" : "; ") +
                     Encoding + " " + formatCount(getSizeInBytes(), "byte");
  return Latency ? formatv("{0}, latency {1}", Text, *Latency).str() : Text;
}

/// \p Marker starts a comment only at the start of \p Line or after whitespace,
/// so `f@PLT` contains none.
static size_t findCommentStart(StringRef Line, StringRef Marker) {
  for (size_t Pos = 0; (Pos = Line.find(Marker, Pos)) != Line.npos; ++Pos)
    if (Pos == 0 || isBlank(Line[Pos - 1]))
      return Pos;
  return Line.size();
}

/// Whether \p Line is a label or directive that describes a position,
/// independently of the next instruction.
static bool isPositionMarker(const AsmLine &Line) {
  StringRef Text = Line.Text;
  return Line.isLabel() || Text.starts_with(".loc ") ||
         Text.starts_with(".file ") || Text.starts_with(".cv_") ||
         Text.starts_with(".p2align ");
}

/// The scheduling model's latency applies to a whole MachineInstr, so keep it
/// only if that emits a single encoded line.
static void clearAmbiguousLatencies(std::vector<AsmLine> &Lines) {
  llvm::DenseMap<uint32_t, unsigned> NumEncodedLines;
  for (const AsmLine &Line : Lines)
    NumEncodedLines[Line.Tag] += !Line.Encoding.empty();
  for (AsmLine &Line : Lines)
    if (Line.Encoding.empty() || NumEncodedLines[Line.Tag] > 1)
      Line.Latency.reset();
}

std::vector<AsmLine> readAssembly(const TraceSnapshot &Snapshot) {
  std::vector<AsmLine> Lines;
  StringRef Remaining = Snapshot.Text;
  for (auto [I, Tag] : llvm::enumerate(Snapshot.Tags)) {
    StringRef Line;
    std::tie(Line, Remaining) = Remaining.split('\n');
    const size_t CommentStart = findCommentStart(Line, Snapshot.CommentMarker);
    SmallVector<StringRef> Words;
    llvm::SplitString(Line.take_front(CommentStart), Words);
    if (!Words.empty()) {
      AsmLine &NewLine = Lines.emplace_back(AsmLine{llvm::join(Words, " ")});
      NewLine.LineIndex = I;
      NewLine.Tag = isPositionMarker(NewLine) ? NoTag : Tag;
      if (I < Snapshot.Latencies.size())
        NewLine.Latency = Snapshot.Latencies[I];
    }
    // Each comment after an instruction's first is on a separate line.
    const StringRef Comment =
        Line.substr(CommentStart + Snapshot.CommentMarker.size()).trim();
    if (!Lines.empty() &&
        (Comment.ends_with(" Spill") || Comment.ends_with(" Reload")))
      Lines.back().SpillComment = Comment;
    StringRef Encoding =
        Line.drop_front(CommentStart).split(" encoding: ").second;
    if (!Encoding.empty() && !Lines.empty() && Encoding.trim() != "[]")
      Lines.back().Encoding = Encoding.trim();
  }
  clearAmbiguousLatencies(Lines);
  return Lines;
}

} // namespace mirls
