#include "mirlib/test/WriteChecks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

namespace {

/// Decides under which prefix each RUN line's output of a function is checked.
class PrefixSelector {
public:
  explicit PrefixSelector(ArrayRef<CheckedOutput> Outputs) {
    for (const CheckedOutput &Output : Outputs)
      for (StringRef Prefix : Output.Check->Prefixes.Checks)
        OutputsByPrefix[Prefix].push_back(&Output);
  }

  /// Returns the prefixes of \p Output, sorted by the number of RUN lines that
  /// use them, highest first.
  SmallVector<StringRef> getRankedPrefixes(const CheckedOutput &Output) const {
    auto Prefixes =
        llvm::to_vector_of<StringRef>(Output.Check->Prefixes.Checks);
    llvm::stable_sort(Prefixes, [&](StringRef A, StringRef B) {
      return OutputsByPrefix.at(A).size() > OutputsByPrefix.at(B).size();
    });
    return Prefixes;
  }

  /// Returns an output that is checked with \p Prefix and whose patterns for \p
  /// Function differ from \p Patterns, or null.
  const CheckedOutput *
  findConflictingOutput(StringRef Prefix, StringRef Function,
                        const FunctionPatterns &Patterns) const {
    for (const CheckedOutput *Output : OutputsByPrefix.at(Prefix)) {
      auto It = Output->Functions.find(Function);
      if (It == Output->Functions.end() || It->second != Patterns)
        return Output;
    }
    return nullptr;
  }

private:
  llvm::StringMap<SmallVector<const CheckedOutput *>> OutputsByPrefix;
};

/// Copies a file's lines, dropping some and inserting others.
class LineRewriter {
public:
  LineRewriter(const SourceFile &File, std::vector<uint32_t> DroppedLines)
      : OldText(File.getText()), Remaining(OldText),
        LineBreak(File.getLineBreak()), DroppedLines(std::move(DroppedLines)) {
    if (Remaining.consume_front(ByteOrderMark))
      NewText = ByteOrderMark;
    ContentStart = NewText.size();
  }

  void copyLinesUpTo(uint32_t Line) {
    for (; NextLine < Line && !Remaining.empty(); ++NextLine) {
      const char *Begin = takeLine(Remaining).begin();
      if (!llvm::binary_search(DroppedLines, NextLine))
        NewText += sliceBetween(Begin, Remaining.begin());
    }
  }

  void skipLine() {
    takeLine(Remaining);
    ++NextLine;
  }

  void addLine(const Twine &Line) {
    if (NewText.size() > ContentStart && !isLineBreak(NewText.back()))
      NewText += LineBreak;
    NewText += (Line + LineBreak).str();
  }

  /// Returns the text written so far.
  const std::string &getText() const { return NewText; }

private:
  const std::string OldText;
  StringRef Remaining;
  const StringRef LineBreak;
  const std::vector<uint32_t> DroppedLines;
  uint32_t NextLine = 0;
  std::string NewText;
  size_t ContentStart = 0;
};

} // namespace

static TestFailure createConflictFailure(const CheckedOutput &Output,
                                         const CheckedOutput &ConflictingOutput,
                                         StringRef Prefix, StringRef Function) {
  return {.Loc = Output.Check->getProgramLoc(),
          .Message =
              formatv("RUN lines {0} and {1} share the prefix {2} but differ "
                      "in '{3}'; add a unique prefix to each RUN line",
                      Output.Check->RunLineNumber,
                      ConflictingOutput.Check->RunLineNumber, Prefix, Function),
          .RunLineNumber = Output.Check->RunLineNumber};
}

/// The lines for one prefix; the first is the label.
using CheckBlock = std::vector<std::string>;

/// Returns one block for each prefix that \p Site needs, or the conflict
/// between two RUN lines.
static std::expected<std::vector<CheckBlock>, TestFailure>
generateBlocks(const CheckSite &Site, ArrayRef<CheckedOutput> Outputs,
               const PrefixSelector &Selector, CheckStyle Style) {
  std::vector<CheckBlock> Blocks;
  llvm::StringSet<> SelectedPrefixes;
  for (const CheckedOutput &Output : Outputs) {
    auto PatternsIt = Output.Functions.find(Site.Function);
    if (PatternsIt == Output.Functions.end())
      continue;
    auto FindConflict = [&](StringRef Prefix) {
      return Selector.findConflictingOutput(Prefix, Site.Function,
                                            PatternsIt->second);
    };
    const SmallVector<StringRef> RankedPrefixes =
        Selector.getRankedPrefixes(Output);
    const auto *Prefix = llvm::find_if_not(RankedPrefixes, FindConflict);
    if (Prefix == RankedPrefixes.end())
      return std::unexpected(
          createConflictFailure(Output, *FindConflict(RankedPrefixes.back()),
                                RankedPrefixes.back(), Site.Function));
    if (!SelectedPrefixes.insert(*Prefix).second)
      continue;
    if (CheckBlock Lines =
            generateCheckLines(PatternsIt->second, *Prefix, Style);
        !Lines.empty())
      Blocks.push_back(std::move(Lines));
  }
  return Blocks;
}

/// FileCheck requires directives in the order of the output, so the leading
/// checks stay on their lines only if they are between the previous site and \p
/// Site.
static bool canKeepLeadingChecksInPlace(const KeptChecks &Checks,
                                        const CheckSite &Site,
                                        ArrayRef<CheckSite> Sites) {
  return !Checks.LeadingChecks.empty() &&
         Checks.LeadingChecks.back().getLine() < Site.Line &&
         (&Site == Sites.begin() ||
          Checks.LeadingChecks.front().getLine() >= std::prev(&Site)->Line);
}

/// Returns the line before which the labels of \p Site are inserted.
static uint32_t getLabelLine(const KeptChecks &Checks, const CheckSite &Site,
                             ArrayRef<CheckSite> Sites) {
  return canKeepLeadingChecksInPlace(Checks, Site, Sites)
             ? Checks.LeadingChecks.front().getLine()
             : Site.Line;
}

/// Returns the checks of the IR section that would follow the first label.
static ArrayRef<OwnedDirective>
getMisplacedModuleChecks(ArrayRef<CheckSite> Sites,
                         const ExistingChecks &OldChecks) {
  if (Sites.empty())
    return {};
  const uint32_t LabelLine =
      getLabelLine(OldChecks.KeptByFunction.at(Sites.front().Function),
                   Sites.front(), Sites);
  return ArrayRef(OldChecks.ModuleChecks)
      .drop_while([&](const OwnedDirective &Directive) {
        return Directive.getLine() < LabelLine;
      });
}

/// Returns the lines that are replaced, or that move to their function's site.
static std::vector<uint32_t> getDroppedLines(ArrayRef<CheckSite> Sites,
                                             const ExistingChecks &OldChecks) {
  std::vector<uint32_t> Lines = OldChecks.ReplacedLines;
  for (const OwnedDirective &Directive :
       getMisplacedModuleChecks(Sites, OldChecks))
    Lines.push_back(Directive.getLine());
  for (const CheckSite &Site : Sites) {
    const KeptChecks &Checks = OldChecks.KeptByFunction.at(Site.Function);
    if (!canKeepLeadingChecksInPlace(Checks, Site, Sites))
      for (const OwnedDirective &Directive : Checks.LeadingChecks)
        Lines.push_back(Directive.getLine());
    for (const OwnedDirective &Directive : Checks.TrailingChecks)
      Lines.push_back(Directive.getLine());
  }
  llvm::sort(Lines);
  return Lines;
}

/// Writes the labels, the leading checks, the bodies and the trailing checks.
static void addChecks(LineRewriter &Writer, const SourceFile &File,
                      const CheckSite &Site, ArrayRef<CheckSite> Sites,
                      ArrayRef<CheckBlock> Blocks,
                      const ExistingChecks &OldChecks) {
  const KeptChecks &Checks = OldChecks.KeptByFunction.at(Site.Function);
  const bool KeepsLeadingChecksInPlace =
      canKeepLeadingChecksInPlace(Checks, Site, Sites);
  const bool SeparatesLabels = !Checks.LeadingChecks.empty();
  const std::string Indent(Site.Indent, ' '), Leader = Indent + "; ";
  const StringRef LabelLeader =
      KeepsLeadingChecksInPlace
          ? getCommentLeader(File, Checks.LeadingChecks.front())
                .value_or(Leader)
          : StringRef(Leader);
  Writer.copyLinesUpTo(getLabelLine(Checks, Site, Sites));
  if (&Site == Sites.begin())
    for (const OwnedDirective &Directive :
         getMisplacedModuleChecks(Sites, OldChecks))
      Writer.addLine(LabelLeader + Directive.Text);
  if (SeparatesLabels)
    for (const CheckBlock &Lines : Blocks)
      Writer.addLine(LabelLeader + StringRef(Lines.front()).ltrim("; "));
  Writer.copyLinesUpTo(Site.Line);
  if (!KeepsLeadingChecksInPlace)
    for (const OwnedDirective &Directive : Checks.LeadingChecks)
      Writer.addLine(Leader + Directive.Text);
  bool IsFirstBlock = true;
  for (const CheckBlock &Block : Blocks) {
    const ArrayRef<std::string> Lines =
        ArrayRef(Block).drop_front(SeparatesLabels);
    if (!Lines.empty() && !std::exchange(IsFirstBlock, false))
      Writer.addLine(Indent + ";");
    for (const std::string &Line : Lines)
      Writer.addLine(Indent + Line);
  }
  for (const OwnedDirective &Directive : Checks.TrailingChecks)
    Writer.addLine(Leader + Directive.Text);
}

/// FileCheck rejects a prefix without checks, so this adds a wildcard check for
/// each such prefix, as LLVM's other scripts do. Returns one note per prefix.
static std::vector<std::string>
addUnusedPrefixes(LineRewriter &Writer, ArrayRef<CheckedOutput> Outputs,
                  StringRef CommentMarker) {
  std::vector<std::string> Notes;
  llvm::StringSet<> VisitedPrefixes;
  for (const CheckedOutput &Output : Outputs)
    for (const std::string &Prefix : Output.Check->Prefixes.Checks) {
      if (Output.Check->allowsUnusedPrefixes() ||
          !VisitedPrefixes.insert(Prefix).second ||
          llvm::any_of(findCheckDirectives(Writer.getText(), {{Prefix}}),
                       [&](const CheckDirective &Directive) {
                         return Directive.Prefix == Prefix;
                       }))
        continue;
      if (!StringRef(Writer.getText()).contains(UnusedPrefixesNote))
        Writer.addLine(CommentMarker + CommentMarker + " " +
                       UnusedPrefixesNote);
      Writer.addLine(CommentMarker + " " + Prefix + ": {{.*}}");
      Notes.push_back("no function uses the prefix " + Prefix +
                      ", so a wildcard check was added for it");
    }
  return Notes;
}

/// Returns a note for each function whose body is a quoted scalar, as in a flow
/// mapping, and so cannot contain comments.
static std::vector<std::string> getQuotedBodyNotes(const SourceFile &File) {
  std::vector<std::string> Notes;
  for (const Section &Function : File.getFunctions())
    if (!Function->getYaml().getEntryScalar("body").empty())
      Notes.push_back(formatv("cannot generate checks for {0}(): its body must "
                              "be a block scalar that starts with '|'",
                              Function->getName()));
  return Notes;
}

std::expected<WriteChecksResult, TestFailure>
writeChecks(const SourceFile &File, ArrayRef<CheckedOutput> Outputs,
            ArrayRef<CheckSite> Sites, const ExistingChecks &OldChecks,
            const UpdateOptions &Options) {
  const PrefixSelector Selector(Outputs);
  const StringRef CommentMarker =
      File.getLanguage() == Language::MIR ? "#" : ";";

  LineRewriter Writer(File, getDroppedLines(Sites, OldChecks));
  if (!File.getSections().front()->getText().contains(GeneratedNote)) {
    // The note replaces the first line, so it inherits that line's UTC_ARGS.
    const StringRef Arguments =
        File.getLine(0).substr(File.getLine(0).find("UTC_ARGS:"));
    if (!Arguments.empty())
      Writer.skipLine();
    Writer.addLine(CommentMarker + " " + GeneratedNote + MirGeneratorScript +
                   (Arguments.empty()
                        ? " UTC_ARGS: --version " + NewTestVersion.str()
                        : " " + Arguments.str()));
  }
  bool HasChecks = false;
  for (const CheckSite &Site : Sites) {
    const KeptChecks &Checks = OldChecks.KeptByFunction.at(Site.Function);
    const auto Blocks =
        generateBlocks(Site, Outputs, Selector,
                       {Site.IsSingleBlock, Options.PrintFixedStack,
                        !Options.Filter.empty(), Checks.Precision});
    if (!Blocks)
      return std::unexpected(Blocks.error());
    addChecks(Writer, File, Site, Sites, *Blocks, OldChecks);
    HasChecks |= !Blocks->empty();
  }
  std::vector<std::string> Notes = getQuotedBodyNotes(File);
  if (!HasChecks)
    return std::unexpected(TestFailure{
        {}, Notes.empty() ? "no function has a body to check" : Notes.front()});
  Writer.copyLinesUpTo(UINT32_MAX);
  if (Options.CheckUnusedPrefixes)
    llvm::append_range(Notes,
                       addUnusedPrefixes(Writer, Outputs, CommentMarker));
  return WriteChecksResult{Writer.getText(), std::move(Notes)};
}

} // namespace mirls
