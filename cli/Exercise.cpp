#include "cli/Exercise.h"
#include "mirlib/ide/CodeLens.h"
#include "mirlib/ide/Completion.h"
#include "mirlib/ide/Folding.h"
#include "mirlib/ide/Hover.h"
#include "mirlib/ide/InlayHints.h"
#include "mirlib/ide/Navigation.h"
#include "mirlib/ide/Outline.h"
#include "mirlib/ide/Selection.h"
#include "mirlib/ide/SemanticTokens.h"
#include "mirlib/ide/Signature.h"
#include "mirlib/refactor/Rename.h"

namespace mirls {

using Ranges = std::vector<Range>;

static Range getItemRange(const auto &Item) { return Item.Loc; }
static Range getItemRange(const InlayHint &Hint) {
  return {Hint.Loc, Hint.Loc};
}
static Range getItemRange(const FoldRange &Lines) {
  return {{Lines.FirstLine, 0}, {Lines.LastLine, 0}};
}
static Range getItemRange(const SemanticToken &T) {
  return {T.Begin, {T.Begin.Line, T.Begin.Column + T.Length}};
}

static Ranges collectRanges(const auto &Items) {
  Ranges Result;
  for (const auto &Item : Items)
    Result.push_back(getItemRange(Item));
  return Result;
}

static Ranges collectOutlineRanges(ArrayRef<OutlineEntry> Entries) {
  Ranges Result;
  for (const OutlineEntry &Entry : Entries) {
    llvm::append_values(Result, Entry.FullRange, Entry.NameRange);
    llvm::append_range(Result, collectOutlineRanges(Entry.Children));
  }
  return Result;
}

static Ranges runHover(const SourceFile &File, Position Pos,
                       const AnalysisContext &Ctx) {
  const std::optional<Hover> Info = computeHover(File, Pos, Ctx);
  return Info && !Info->Content.renderMarkdown().empty() ? Ranges{Info->Loc}
                                                         : Ranges();
}

/// Completes at the token's start, and again after its first character.
static Ranges runCompletion(const SourceFile &File, Position Pos,
                            const AnalysisContext &Ctx) {
  Ranges ReplacedRanges = {computeCompletions(File, Pos, Ctx).ReplacementRange};
  if (Pos.Column++ < File.getLine(Pos.Line).size())
    ReplacedRanges.push_back(
        computeCompletions(File, Pos, Ctx).ReplacementRange);
  return ReplacedRanges;
}

/// A named register, unlike a numbered one, appears in llc's output, so
/// renaming to a name runs the test. Every occurrence gives the same edits, so
/// that is done only at the definition.
static Ranges runRename(const SourceFile &File, Position Pos,
                        const AnalysisContext &Ctx) {
  const std::optional<Range> NameRange =
      llvm::expectedToOptional(prepareRename(File, Pos)).value_or(std::nullopt);
  if (!NameRange)
    return {};
  const std::vector<NavigationLink> Defs = findDefinitions(File, Pos, Ctx);
  Ranges Result = {*NameRange};
  auto TryRename = [&](StringRef Name) {
    if (auto Edits =
            llvm::expectedToOptional(computeRenameEdits(File, Pos, Name, Ctx)))
      llvm::append_range(Result, collectRanges(*Edits));
  };
  TryRename("90001");
  if (!Defs.empty() && Defs.front().Loc.Begin == Pos)
    TryRename("exercised");
  return Result;
}

ArrayRef<ExercisedFeature> getExercisedFeatures() {
  using FileRef = const SourceFile &;
  using ContextRef = const AnalysisContext &;
  static constexpr ExercisedFeature Features[] = {
      {"outline", false,
       [](FileRef F, Position, ContextRef) {
         return collectOutlineRanges(computeOutline(F));
       }},
      {"folding", false,
       [](FileRef F, Position, ContextRef) {
         return collectRanges(computeFoldRanges(F));
       }},
      {"lenses", false,
       [](FileRef F, Position, ContextRef) {
         return collectRanges(computeCodeLenses(F));
       }},
      {"tokens", false,
       [](FileRef F, Position, ContextRef) {
         return collectRanges(
             computeSemanticTokens(F, {{}, F.getEndPosition()}));
       }},
      {"hints", false,
       [](FileRef F, Position, ContextRef Ctx) {
         return collectRanges(
             computeInlayHints(F, {{}, F.getEndPosition()}, {}, Ctx));
       }},
      {"definition", true,
       [](FileRef F, Position Pos, ContextRef Ctx) {
         return collectRanges(findDefinitions(F, Pos, Ctx));
       }},
      {"references", true,
       [](FileRef F, Position Pos, ContextRef Ctx) {
         return collectRanges(findReferences(F, Pos, true, Ctx));
       }},
      {"highlights", true,
       [](FileRef F, Position Pos, ContextRef Ctx) {
         return collectRanges(findHighlights(F, Pos, Ctx));
       }},
      {"selection", true,
       [](FileRef F, Position Pos, ContextRef) {
         return computeSelectionRanges(F, Pos);
       }},
      {"signature", true,
       [](FileRef F, Position Pos, ContextRef Ctx) {
         return computeSignatureHelp(F, Pos, Ctx) ? Ranges{{Pos, Pos}}
                                                  : Ranges();
       }},
      {"completion", true, runCompletion},
      {"hover", true, runHover},
      {"rename", true, runRename}};
  return Features;
}

std::vector<Position> collectTokenPositions(const SourceFile &File) {
  std::vector<Position> Result;
  for (uint32_t LineIdx = 0; LineIdx <= File.getEndPosition().Line; ++LineIdx) {
    const StringRef Line = File.getLine(LineIdx);
    Lexer Lex(Line);
    for (Token T; !(T = Lex.next()).is(TokenKind::End);) {
      Result.push_back({LineIdx, uint32_t(T.Text.begin() - Line.begin())});
      if (T.is(TokenKind::Comment))
        Lex = Lexer(T.Text.drop_front());
    }
    Result.push_back({LineIdx, uint32_t(Line.size())});
  }
  return Result;
}

bool isRangeInFile(Range Loc, const SourceFile &File) {
  return Loc.Begin <= Loc.End && Loc.End <= File.getEndPosition() &&
         Loc.Begin.Column <= File.getLine(Loc.Begin.Line).size() &&
         Loc.End.Column <= File.getLine(Loc.End.Line).size();
}

} // namespace mirls
