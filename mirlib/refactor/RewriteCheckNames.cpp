#include "mirlib/refactor/RewriteCheckNames.h"
#include "mirlib/refactor/NormalizeOutput.h"
#include "mirlib/refactor/OutputMapping.h"
#include "mirlib/refactor/PatternAlignment.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

namespace {

/// Rewrites the directives of one FileCheck command, in order.
class DirectiveRewriter {
public:
  DirectiveRewriter(const PrintedNames &Names, std::vector<TextEdit> &Edits)
      : Names(Names), Edits(Edits) {}

  /// \p Line is null if the output line that \p Directive matched is unchanged.
  void rewriteFromMatch(const OwnedDirective &Directive,
                        const OutputLineMapping *Line, Range MatchRange);
  /// Handles a directive without a match: a CHECK-NOT, or one that failed or
  /// was not reached.
  void rewriteFromNames(const OwnedDirective &Directive);

private:
  void rewriteLiteral(const OwnedDirective &Directive,
                      const MatchSegment &Segment, StringRef NewText);
  void rewritePatternPart(const OwnedDirective &Directive,
                          const MatchSegment &Segment, StringRef NewText);

  const PrintedNames &Names;
  std::vector<TextEdit> &Edits;
  /// Maps each FileCheck variable whose definition was replaced to the name
  /// that replaced it.
  llvm::StringMap<std::string> NameByVariable;
};

} // namespace

/// Drops \p CharCount characters from \p Text, counting each run of whitespace
/// as one.
static StringRef dropCollapsedChars(StringRef Text, size_t CharCount) {
  for (; CharCount && !Text.empty(); --CharCount)
    Text = isBlank(Text.front()) ? Text.drop_while(isBlank) : Text.drop_front();
  return Text;
}

/// Replaces only the differing characters, to preserve the pattern's
/// whitespace.
void DirectiveRewriter::rewriteLiteral(const OwnedDirective &Directive,
                                       const MatchSegment &Segment,
                                       StringRef NewText) {
  StringRef OldText = Segment.MatchedText, Text = Segment.Text;
  if (OldText == NewText)
    return;
  auto IsSameASCIIChar = [&](char A, char B) {
    return A == B && llvm::isASCII(A);
  };
  while (!OldText.empty() && !NewText.empty() &&
         IsSameASCIIChar(OldText.front(), NewText.front())) {
    Text = dropCollapsedChars(Text, 1);
    OldText = OldText.drop_front();
    NewText = NewText.drop_front();
  }
  while (!OldText.empty() && !NewText.empty() &&
         IsSameASCIIChar(OldText.back(), NewText.back())) {
    OldText = OldText.drop_back();
    NewText = NewText.drop_back();
  }
  Text = sliceBetween(Text.begin(),
                      dropCollapsedChars(Text, OldText.size()).begin());
  Edits.push_back({Directive.ParentSection->getRange(Text), NewText.str()});
}

/// Replaces a number pattern, and later uses of its variable, with the new
/// name, matching the output of update_mir_test_checks.py.
void DirectiveRewriter::rewritePatternPart(const OwnedDirective &Directive,
                                           const MatchSegment &Segment,
                                           StringRef NewText) {
  const PatternPart &Part = *Segment.Part;
  if (Part.Kind == PatternPart::Use && NameByVariable.contains(Part.Body)) {
    Edits.push_back({Directive.ParentSection->getRange(Part.Text),
                     NameByVariable[Part.Body]});
    return;
  }
  NameByVariable.erase(Part.DefinedVariable);
  if (NewText == Segment.MatchedText || !Segment.matchesOnlyNumbers() ||
      llvm::all_of(NewText.ltrim('%'), llvm::isDigit))
    return;
  Edits.push_back(
      {Directive.ParentSection->getRange(Part.Text), NewText.str()});
  if (!Part.DefinedVariable.empty())
    NameByVariable[Part.DefinedVariable] = NewText.str();
}

void DirectiveRewriter::rewriteFromMatch(const OwnedDirective &Directive,
                                         const OutputLineMapping *Line,
                                         Range MatchRange) {
  SmallVector<MatchSegment, 8> Segments = splitIntoSegments(Directive);
  const bool IsAligned =
      Line && MatchRange.Begin.Line == MatchRange.End.Line &&
      alignSegments(Segments, Line->getOldSlice(MatchRange.Begin.Column,
                                                MatchRange.End.Column));
  for (const MatchSegment &Segment : Segments) {
    StringRef NewText = IsAligned ? Line->mapSlice(Segment.MatchedText,
                                                   &Segment == Segments.begin())
                                  : Segment.MatchedText;
    if (Segment.Part)
      rewritePatternPart(Directive, Segment, NewText);
    else
      rewriteLiteral(Directive, Segment, NewText);
  }
}

void DirectiveRewriter::rewriteFromNames(const OwnedDirective &Directive) {
  for (const MatchSegment &Segment : splitIntoSegments(Directive))
    if (Segment.Part)
      rewritePatternPart(Directive, Segment, Segment.MatchedText);
    else
      Names.rewriteNames(Directive, Segment.Text, Edits);
}

static void rewriteCommandChecks(const SourceFile &OldFile,
                                 const MatchedInput &OldMatches,
                                 StringRef NewInput, const PrintedNames &Names,
                                 const SourceFile &TargetFile,
                                 std::vector<TextEdit> &Edits) {
  llvm::DenseMap<uint32_t, Range> MatchByLine;
  for (const FileCheckMatch &Match : OldMatches.Matches)
    MatchByLine.try_emplace(Match.Line, Match.InputRange);
  const OutputMapping Mapping(OldMatches.Input, NewInput, Names);
  DirectiveRewriter Rewriter(Names, Edits);
  for (const auto &[OldDirective, Directive] :
       llvm::zip(getOwnedDirectives(OldFile, OldMatches.Prefixes),
                 getOwnedDirectives(TargetFile, OldMatches.Prefixes))) {
    if (auto Match = MatchByLine.find(OldDirective.getLine());
        Match != MatchByLine.end())
      Rewriter.rewriteFromMatch(
          Directive, Mapping.getLineMapping(Match->second.Begin.Line).get(),
          Match->second);
    else
      Rewriter.rewriteFromNames(Directive);
  }
}

/// RUN lines that share a directive each produce an edit for it; only the first
/// is kept.
static void dropOverlappingEdits(std::vector<TextEdit> &Edits) {
  llvm::stable_sort(Edits, [](const TextEdit &A, const TextEdit &B) {
    return A.Loc.Begin < B.Loc.Begin;
  });
  std::vector<TextEdit> KeptEdits;
  for (TextEdit &Edit : Edits)
    if (KeptEdits.empty() || (KeptEdits.back().Loc.End <= Edit.Loc.Begin &&
                              KeptEdits.back().Loc != Edit.Loc))
      KeptEdits.push_back(std::move(Edit));
  Edits = std::move(KeptEdits);
}

std::vector<TextEdit> rewriteCheckNames(const SourceFile &OldFile,
                                        const ExecutionLog &OldRun,
                                        const ExecutionLog &NewRun,
                                        const PrintedNames &Names,
                                        const SourceFile &TargetFile) {
  std::vector<TextEdit> Edits;
  for (auto [OldMatches, NewMatches] :
       llvm::zip(OldRun.MatchedInputs, NewRun.MatchedInputs))
    rewriteCommandChecks(OldFile, OldMatches, NewMatches.Input, Names,
                         TargetFile, Edits);
  if (OldRun.MatchedInputs.empty())
    rewriteCommandChecks(
        OldFile, {.Prefixes = OldFile.getTestScript().getCheckPrefixes()}, "",
        Names, TargetFile, Edits);
  dropOverlappingEdits(Edits);
  return Edits;
}

} // namespace mirls
