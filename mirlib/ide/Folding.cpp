#include "mirlib/ide/Folding.h"

namespace mirls {

static void addSliceFold(const Section &S, StringRef Slice,
                         std::vector<FoldRange> &Folds) {
  const Range Loc = S.getRange(Slice.rtrim());
  if (Loc.Begin.Line < Loc.End.Line)
    Folds.push_back({Loc.Begin.Line, Loc.End.Line});
}

static void addEntryFolds(const Section &S, const YamlNode &Parent,
                          std::vector<FoldRange> &Folds) {
  for (const YamlNode &Entry : Parent.Children) {
    addSliceFold(S, Entry.Text, Folds);
    addEntryFolds(S, Entry, Folds);
  }
}

static void addBlockFolds(const Section &S, const Block &B,
                          std::vector<FoldRange> &Folds) {
  addSliceFold(S, B.Text, Folds);
  for (ArrayRef Remaining = B.Instructions; !Remaining.empty();) {
    ArrayRef BundledInstrs = Remaining.drop_front().take_while(
        [](const Instruction &I) { return I.IsInsideBundle; });
    if (!BundledInstrs.empty())
      addSliceFold(
          S, mergeSlices(Remaining.front().Text, BundledInstrs.back().Text),
          Folds);
    Remaining = Remaining.drop_front(BundledInstrs.size() + 1);
  }
}

static void addCommentFolds(const Section &S, std::vector<FoldRange> &Folds) {
  auto IsComment = [&](uint32_t Line) {
    StringRef Text = S->getLine(Line);
    Text.consume_front(ByteOrderMark);
    return Text.ltrim().starts_with("#") || Text.ltrim().starts_with(";");
  };
  for (uint32_t Line = 0; Line < S->getNumLineBreaks(); ++Line) {
    const uint32_t FirstLine = Line;
    while (IsComment(Line) && IsComment(Line + 1))
      ++Line;
    if (Line > FirstLine)
      Folds.push_back({S.FirstLine + FirstLine, S.FirstLine + Line, true});
  }
}

/// Sorts \p Folds and truncates or drops those that partially overlap, because
/// editors accept only nested ranges.
static std::vector<FoldRange> enforceNesting(std::vector<FoldRange> Folds) {
  llvm::sort(Folds, [](const FoldRange &A, const FoldRange &B) {
    return std::tie(A.FirstLine, B.LastLine) <
           std::tie(B.FirstLine, A.LastLine);
  });
  std::vector<FoldRange> Result, EnclosingFolds;
  for (FoldRange Candidate : Folds) {
    while (!EnclosingFolds.empty() &&
           EnclosingFolds.back().LastLine < Candidate.FirstLine)
      EnclosingFolds.pop_back();
    if (!EnclosingFolds.empty())
      Candidate.LastLine =
          std::min(Candidate.LastLine, EnclosingFolds.back().LastLine);
    if (Candidate.FirstLine < Candidate.LastLine &&
        (Result.empty() || Result.back().FirstLine < Candidate.FirstLine)) {
      Result.push_back(Candidate);
      EnclosingFolds.push_back(Candidate);
    }
  }
  return Result;
}

std::vector<FoldRange> computeFoldRanges(const SourceFile &File,
                                         size_t MaxCount) {
  std::vector<FoldRange> Folds;
  for (const Section &S : File.getSections()) {
    // A folded function shows its first key, which is usually `name:`.
    if (S->isFunction() || (S->isIR() && File.getLanguage() != Language::IR))
      addSliceFold(S, S->getYaml().Text, Folds);
    addEntryFolds(S, S->getYaml(), Folds);
    for (const Block &B : S->getBody().Blocks)
      addBlockFolds(S, B, Folds);
    for (const IREntity &Entity : S->getIR().Entities)
      addSliceFold(S, Entity.Text, Folds);
    addCommentFolds(S, Folds);
  }
  Folds = enforceNesting(std::move(Folds));
  if (Folds.size() <= MaxCount)
    return Folds;
  llvm::stable_sort(Folds, [](const FoldRange &A, const FoldRange &B) {
    return A.LastLine - A.FirstLine > B.LastLine - B.FirstLine;
  });
  Folds.resize(MaxCount);
  return enforceNesting(std::move(Folds));
}

} // namespace mirls
