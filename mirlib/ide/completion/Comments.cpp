// Completion in RUN lines and CHECK lines.

#include "mirlib/ide/KeyDocumentation.h"
#include "mirlib/ide/completion/Completer.h"
#include "mirlib/source/DocumentComments.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static void addDescribedCandidates(Completer &C, const DescriptionMap &Entries,
                                   StringRef Prefix = "") {
  for (const auto &[Name, Description] : Entries)
    C.addCandidate(CompletionItem::Value, Prefix.str() + Name, Description,
                   Name.size());
}

static void completeFlagValue(Completer &C, StringRef Flag) {
  C.dropWordPrefix(C.getWord().find_last_of("=,") + 1);
  if (takesPassNames(Flag)) {
    if (Flag == "run-pass")
      C.addCandidate(CompletionItem::Value, "none", "Only parse and verify");
    addDescribedCandidates(C, C.Target.getCommandLineInfo().Passes);
  } else if (Flag == "passes") {
    C.dropWordPrefix(C.getWord().find_last_of("'\"(") + 1);
    addDescribedCandidates(C, C.Target.getCommandLineInfo().NewPMPasses);
  } else if (Flag == "mtriple") {
    const size_t DashPos = C.getWord().rfind('-');
    C.dropWordPrefix(DashPos + 1);
    C.addCandidates(CompletionItem::Value,
                    DashPos == StringRef::npos
                        ? C.Target.getCommandLineInfo().Architectures
                        : C.Target.getCommandLineInfo().TripleComponents);
  } else if (Flag == "march") {
    C.addCandidates(CompletionItem::Value,
                    C.Target.getNames(NameKind::Architecture));
  } else if (Flag == "mcpu") {
    C.addCandidates(CompletionItem::Value, C.Target.getNames(NameKind::CPU));
  } else if (Flag == "mattr") {
    addDescribedCandidates(C, C.Target.getTables().Features,
                           C.getWord().starts_with("-") ? "-" : "+");
  }
}

static void addFlagCandidates(Completer &C) {
  constexpr llvm::StringLiteral CommonFlags[] = {
      "mtriple",    "run-pass",    "verify-machineinstrs",
      "mattr",      "mcpu",        "start-before",
      "stop-after", "global-isel", "simplify-mir"};
  const StringRef Dashes = C.getWord().starts_with("--") ? "--" : "-";
  for (const auto &[Name, Description] : C.Target.getCommandLineInfo().Flags)
    C.addCandidate(CompletionItem::Key, Dashes.str() + Name, Description,
                   llvm::is_contained(CommonFlags, Name) ? 0 : Name.size());
}

static void addCheckPrefixCandidates(Completer &C) {
  llvm::SetVector<StringRef> Prefixes;
  for (const Section &S : C.File.getSections()) {
    const CheckDirectives Directives = getDirectiveLikeComments(*S.Doc);
    for (const CheckDirective &Directive : *Directives)
      if (!Directive.Colon.empty() &&
          Directive.Kind < CheckDirective::Comment &&
          llvm::none_of(Directive.Prefix, llvm::isLower) &&
          findLitLines(Directive.Text).empty())
        Prefixes.insert(Directive.Prefix);
  }
  Prefixes.remove("NOTE");
  C.addCandidates(CompletionItem::Value, Prefixes);
}

/// Returns whether the cursor is in the arguments of an llc command, as opposed
/// to another command of the pipeline.
static bool isInLlcCommand(const Completer &C) {
  const Position CursorPos = C.Sec.getPosition(C.getCursor());
  const ShellCommand *CurrentCommand = nullptr;
  for (const RunLine &Run : C.File.getTestScript().RunLines)
    for (const ShellPipeline &Pipeline : Run.Pipelines)
      for (const ShellCommand &Command : Pipeline.Commands)
        if (!Command.Words.empty() && Command.Words.front().Loc.End < CursorPos)
          CurrentCommand = &Command;
  return llvm::any_of(
      C.File.getTestScript().LlcCommands,
      [&](const LlcCommand &Llc) { return Llc.Shell == CurrentCommand; });
}

bool completeRunLine(Completer &C) {
  const LitLine *Line = nullptr;
  for (const LitLine &Candidate : C.Sec->getLitLines())
    if (containsSlice(C.getTextBefore(), Candidate.Keyword))
      Line = &Candidate;
  if (!Line || Line->Kind != LitLine::Run)
    return Line;
  C.extendWordBackward([](char Byte) { return !isBlank(Byte); });
  const StringRef PreviousWord = C.getTextBefore().rtrim().rsplit(' ').second;
  StringRef Flag = C.getWord().split('=').first;
  const bool IsValue =
      C.getWord().contains('=') || !C.getWord().starts_with("-");
  if (!C.getWord().contains('='))
    Flag = PreviousWord.starts_with("-") && !PreviousWord.contains('=')
               ? PreviousWord
               : "";
  Flag = Flag.ltrim('-');

  if (IsValue && Flag.starts_with("check-prefix")) {
    C.dropWordPrefix(C.getWord().find_last_of("=,") + 1);
    addCheckPrefixCandidates(C);
  } else if (isInLlcCommand(C)) {
    IsValue ? completeFlagValue(C, Flag) : addFlagCandidates(C);
  }
  return true;
}

/// Adds the FileCheck variables that the current document defines before the
/// cursor, the most recent first.
static void addVariableCandidates(Completer &C, const CheckPrefixes &Prefixes) {
  const CheckDirectives Directives = getCheckDirectives(*C.Sec.Doc, Prefixes);
  llvm::DenseSet<StringRef> SeenVariables;
  for (const CheckDirective &Directive : llvm::reverse(*Directives))
    for (const PatternPart &Part : parsePatternParts(Directive))
      if (!Part.DefinedVariable.empty() && Part.Text.end() < C.getCursor() &&
          SeenVariables.insert(Part.DefinedVariable).second)
        C.addCandidate(CompletionItem::VirtualRegister, Part.DefinedVariable,
                       Directive.Pattern);
}

bool completeComment(Completer &C) {
  const size_t CommentStart = C.getTextBefore().find_first_of("#;");
  if (CommentStart == StringRef::npos)
    return false;
  C.extendWordBackward(isPrefixChar);
  const CheckPrefixes Prefixes = C.File.getTestScript().getCheckPrefixes();
  if (C.getTextBefore().ends_with("[[") || C.getTextBefore().ends_with("[[#")) {
    addVariableCandidates(C, Prefixes);
  } else if (C.getTextBefore().substr(CommentStart + 1).trim().empty()) {
    // The comment may be ordinary text, so suggest directives only if the word
    // matches an enabled check prefix.
    for (const std::string &Prefix : Prefixes.Checks) {
      if (C.getWord().empty() || !(StringRef(Prefix).starts_with(C.getWord()) ||
                                   C.getWord().starts_with(Prefix)))
        continue;
      C.addCandidate(CompletionItem::Keyword, Prefix + ":");
      for (StringRef Suffix : getDirectiveSuffixes())
        C.addCandidate(CompletionItem::Keyword, Prefix + Suffix.str() + ":");
    }
  }
  return true;
}

} // namespace mirls
