#include "mirlib/support/Diff.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/DenseMap.h"

namespace mirls {

std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    const char *Begin = takeLine(Text).begin();
    Lines.push_back(sliceBetween(Begin, Text.begin()));
  }
  return Lines;
}

namespace {

using LineMatch = std::pair<uint32_t, uint32_t>;

/// Implements the patience diff algorithm, which uses the lines that occur once
/// on each side as anchors. It runs in O(n log n) for any number of
/// differences, and keeps functions aligned.
class LineDiffer {
public:
  LineDiffer(ArrayRef<StringRef> OldLines, ArrayRef<StringRef> NewLines)
      : OldLines(OldLines), NewLines(NewLines) {}

  void diffRegion(LineChange Region, unsigned Depth);

  std::vector<LineChange> Changes;

private:
  std::vector<LineMatch> findUniqueMatches(LineChange Region) const;

  ArrayRef<StringRef> OldLines, NewLines;
};

} // namespace

/// Returns the lines that occur once on each side of \p Region, sorted by new
/// line number.
std::vector<LineMatch> LineDiffer::findUniqueMatches(LineChange Region) const {
  struct LineCounts {
    uint32_t OldCount = 0, NewCount = 0, OldLine = 0;
  };
  llvm::DenseMap<StringRef, LineCounts> Lines;
  for (uint32_t I = Region.OldBegin; I < Region.OldEnd; ++I) {
    LineCounts &Line = Lines[OldLines[I]];
    ++Line.OldCount;
    Line.OldLine = I;
  }
  for (uint32_t I = Region.NewBegin; I < Region.NewEnd; ++I)
    ++Lines[NewLines[I]].NewCount;
  std::vector<LineMatch> Matches;
  for (uint32_t I = Region.NewBegin; I < Region.NewEnd; ++I)
    if (const LineCounts &Line = Lines[NewLines[I]];
        Line.OldCount == 1 && Line.NewCount == 1)
      Matches.emplace_back(Line.OldLine, I);
  return Matches;
}

/// Returns the longest subsequence of \p Matches whose old line numbers also
/// increase.
static std::vector<LineMatch>
findLongestIncreasingSubsequence(ArrayRef<LineMatch> Matches) {
  constexpr size_t NoIndex = ~size_t(0);
  std::vector<size_t> Tails, Predecessors(Matches.size());
  for (size_t I = 0; I < Matches.size(); ++I) {
    auto It = llvm::partition_point(
        Tails, [&](size_t Tail) { return Matches[Tail] < Matches[I]; });
    Predecessors[I] = It == Tails.begin() ? NoIndex : *std::prev(It);
    if (It == Tails.end())
      Tails.push_back(I);
    else
      *It = I;
  }
  std::vector<LineMatch> Subsequence;
  for (size_t I = Tails.empty() ? NoIndex : Tails.back(); I != NoIndex;
       I = Predecessors[I])
    Subsequence.push_back(Matches[I]);
  std::reverse(Subsequence.begin(), Subsequence.end());
  return Subsequence;
}

void LineDiffer::diffRegion(LineChange Region, unsigned Depth) {
  constexpr unsigned MaxDepth = 32;
  auto AreBothSidesNonEmpty = [&] {
    return Region.OldBegin < Region.OldEnd && Region.NewBegin < Region.NewEnd;
  };
  for (; AreBothSidesNonEmpty() &&
         OldLines[Region.OldBegin] == NewLines[Region.NewBegin];
       ++Region.NewBegin)
    ++Region.OldBegin;
  for (; AreBothSidesNonEmpty() &&
         OldLines[Region.OldEnd - 1] == NewLines[Region.NewEnd - 1];
       --Region.NewEnd)
    --Region.OldEnd;

  std::vector<LineMatch> Anchors;
  if (AreBothSidesNonEmpty() && Depth < MaxDepth)
    Anchors = findLongestIncreasingSubsequence(findUniqueMatches(Region));
  if (Anchors.empty()) {
    if (Region.OldBegin < Region.OldEnd || Region.NewBegin < Region.NewEnd)
      Changes.push_back(Region);
    return;
  }
  for (auto [OldLine, NewLine] : Anchors) {
    diffRegion({Region.OldBegin, OldLine, Region.NewBegin, NewLine}, Depth + 1);
    Region.OldBegin = OldLine + 1;
    Region.NewBegin = NewLine + 1;
  }
  diffRegion(Region, Depth + 1);
}

std::vector<LineChange> diffLines(ArrayRef<StringRef> OldLines,
                                  ArrayRef<StringRef> NewLines) {
  LineDiffer Differ(OldLines, NewLines);
  Differ.diffRegion(
      {0, uint32_t(OldLines.size()), 0, uint32_t(NewLines.size())}, 0);
  return std::move(Differ.Changes);
}

std::string formatUnifiedDiff(StringRef OldText, StringRef NewText,
                              StringRef OldName, StringRef NewName) {
  constexpr uint32_t NumContextLines = 3;
  const std::vector<StringRef> OldLines = splitLines(OldText);
  const std::vector<StringRef> NewLines = splitLines(NewText);
  const std::vector<LineChange> Changes = diffLines(OldLines, NewLines);
  if (Changes.empty())
    return "";

  // patch truncates a file name at its first space unless a tab terminates the
  // name.
  const char *NameTerminator =
      OldName.contains(' ') || NewName.contains(' ') ? "\t" : "";
  std::string Diff =
      formatv("--- {0}{2}\n+++ {1}{2}\n", OldName, NewName, NameTerminator);
  auto AppendLines = [&](char Sign, ArrayRef<StringRef> Lines, uint32_t Begin,
                         uint32_t End) {
    for (StringRef Line : Lines.slice(Begin, End - Begin)) {
      (Diff += Sign) += Line;
      if (!isLineBreak(Line.back()))
        Diff += "\n\\ No newline at end of file\n";
    }
  };
  auto FormatHunkRange = [](uint32_t Begin, uint32_t End) -> std::string {
    return formatv("{0},{1}", Begin + (End > Begin), End - Begin);
  };
  for (ArrayRef<LineChange> Remaining = Changes; !Remaining.empty();) {
    size_t NumHunkChanges = 1;
    while (NumHunkChanges < Remaining.size() &&
           Remaining[NumHunkChanges].OldBegin -
                   Remaining[NumHunkChanges - 1].OldEnd <=
               2 * NumContextLines)
      ++NumHunkChanges;
    const LineChange &FirstChange = Remaining.front(),
                     &LastChange = Remaining[NumHunkChanges - 1];
    const uint32_t NumLinesBefore =
        std::min(NumContextLines, FirstChange.OldBegin);
    const uint32_t NumLinesAfter =
        std::min<size_t>(NumContextLines, OldLines.size() - LastChange.OldEnd);
    Diff += formatv("@@ -{0} +{1} @@\n",
                    FormatHunkRange(FirstChange.OldBegin - NumLinesBefore,
                                    LastChange.OldEnd + NumLinesAfter),
                    FormatHunkRange(FirstChange.NewBegin - NumLinesBefore,
                                    LastChange.NewEnd + NumLinesAfter));
    uint32_t NextLine = FirstChange.OldBegin - NumLinesBefore;
    for (const LineChange &Change : Remaining.take_front(NumHunkChanges)) {
      AppendLines(' ', OldLines, NextLine, Change.OldBegin);
      AppendLines('-', OldLines, Change.OldBegin, Change.OldEnd);
      AppendLines('+', NewLines, Change.NewBegin, Change.NewEnd);
      NextLine = Change.OldEnd;
    }
    AppendLines(' ', OldLines, NextLine, NextLine + NumLinesAfter);
    Remaining = Remaining.drop_front(NumHunkChanges);
  }
  return Diff;
}

std::vector<TextEdit> computeLineEdits(StringRef OldText, StringRef NewText) {
  const std::vector<StringRef> OldLines = splitLines(OldText);
  const std::vector<StringRef> NewLines = splitLines(NewText);
  auto GetLineStart = [&](uint32_t Line) -> Position {
    if (Line > 0 && !isLineBreak(OldLines[Line - 1].back()))
      return {Line - 1, uint32_t(OldLines[Line - 1].size())};
    return {Line, 0};
  };
  std::vector<TextEdit> Edits;
  for (const LineChange &Change : diffLines(OldLines, NewLines)) {
    StringRef InsertedText = Change.NewBegin == Change.NewEnd
                                 ? StringRef()
                                 : mergeSlices(NewLines[Change.NewBegin],
                                               NewLines[Change.NewEnd - 1]);
    Edits.push_back(
        {{GetLineStart(Change.OldBegin), GetLineStart(Change.OldEnd)},
         InsertedText.str()});
  }
  return Edits;
}

std::string applyEdits(StringRef Text, std::vector<TextEdit> Edits) {
  const std::vector<StringRef> Lines = splitLines(Text);
  auto GetCursor = [&](Position P) {
    return P.Line < Lines.size()
               ? Lines[P.Line].rtrim("\r\n").substr(P.Column).begin()
               : Text.end();
  };
  llvm::stable_sort(Edits, [](const TextEdit &A, const TextEdit &B) {
    return A.Loc < B.Loc;
  });
  std::string Result;
  const char *CopiedEnd = Text.begin();
  for (const TextEdit &Edit : Edits) {
    const char *Begin = GetCursor(Edit.Loc.Begin);
    if (Begin < CopiedEnd)
      continue;
    Result += sliceBetween(CopiedEnd, Begin);
    Result += Edit.NewText;
    CopiedEnd = std::max(Begin, GetCursor(Edit.Loc.End));
  }
  return Result += sliceBetween(CopiedEnd, Text.end());
}

std::vector<std::pair<uint32_t, uint32_t>>
getCommonLines(ArrayRef<LineChange> Changes, uint32_t NumNewLines) {
  std::vector<std::pair<uint32_t, uint32_t>> Pairs;
  uint32_t OldLine = 0, NewLine = 0;
  auto AddPairsUpTo = [&](uint32_t End) {
    while (NewLine < End)
      Pairs.emplace_back(OldLine++, NewLine++);
  };
  for (const LineChange &Change : Changes) {
    AddPairsUpTo(Change.NewBegin);
    OldLine = Change.OldEnd;
    NewLine = Change.NewEnd;
  }
  AddPairsUpTo(NumNewLines);
  return Pairs;
}

} // namespace mirls
