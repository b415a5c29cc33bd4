#include "mirlib/lit/TestScript.h"
#include "mirlib/lit/Substitutions.h"
#include "mirlib/support/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

namespace {

/// A line joined with its backslash continuations.
struct JoinedLine : LocatedText {
  Range Loc;
  /// The error that lit reports for a continuation, if any.
  std::optional<std::string> Error;
};

} // namespace

static bool isDefinition(LitLine::LineKind Kind) {
  return Kind == LitLine::Define || Kind == LitLine::Redefine;
}

/// lit stores these kinds in one list, so a line of one kind cannot be
/// continued across a line of another.
static bool isRunOrDefinition(LitLine::LineKind Kind) {
  return Kind == LitLine::Run || isDefinition(Kind);
}

static void truncateText(LocatedText &Line, size_t Size) {
  Line.Text.resize(Size);
  Line.Origins.resize(Size);
}

/// Replaces the trailing backslash of \p Line with the text of \p NextLine.
static void appendContinuation(JoinedLine &Line,
                               const LocatedLitLine &NextLine) {
  const StringRef PreviousText = StringRef(Line.Text).drop_back();
  StringRef Text = NextLine.Text;
  if (isDefinition(NextLine.Kind)) {
    truncateText(Line, PreviousText.rtrim().size());
    Line.appendReplacement(" ", NextLine.Start);
    Text = Text.ltrim();
  } else {
    truncateText(Line, PreviousText.size());
    if (NextLine.Kind != LitLine::Run)
      Text = Text.ltrim(" \t,");
  }
  if (Text.empty() && NextLine.Kind != LitLine::Run)
    Line.Error = "the continuation line is empty";
  Line.append(Text, {NextLine.Start.Line,
                     NextLine.Start.Column +
                         uint32_t(NextLine.Text.size() - Text.size())});
}

/// Removes the next line and its continuations from \p PendingLines, and
/// returns them joined.
static JoinedLine
consumeJoinedLine(std::vector<const LocatedLitLine *> &PendingLines) {
  const LocatedLitLine &FirstLine = *PendingLines.back();
  JoinedLine Result;
  Result.Loc.Begin = {FirstLine.Start.Line,
                      FirstLine.Start.Column -
                          uint32_t(FirstLine.Keyword.size())};
  for (size_t I = PendingLines.size(); I-- > 0;) {
    const LocatedLitLine &Line = *PendingLines[I];
    if (Line.Kind == LitLine::End)
      break;
    if (Line.Kind != FirstLine.Kind) {
      if (isRunOrDefinition(Line.Kind) && isRunOrDefinition(FirstLine.Kind))
        Result.Error = formatv("expected a continuation after the trailing "
                               "backslash, but found a {0} line",
                               Line.Keyword.drop_back());
      continue;
    }
    PendingLines.erase(PendingLines.begin() + I);
    if (&Line == &FirstLine)
      Result.append(Line.Text, Line.Start);
    else
      appendContinuation(Result, Line);
    Result.Loc.End = {Line.Start.Line,
                      Line.Start.Column + uint32_t(Line.Text.size())};
    if (!Result.Text.ends_with('\\'))
      return Result;
  }
  truncateText(Result, Result.Text.size() - 1);
  Result.Error =
      formatv("expected another {0} line after the trailing backslash",
              FirstLine.Keyword.drop_back());
  return Result;
}

static RunLine parseRunLine(const JoinedLine &Line, const MacroTable &Macros,
                            const FeatureSet *Features) {
  RunLine Run;
  Run.Loc = Line.Loc;
  Run.IsConditional = findSubstitution(Line.Text, "%if ") != StringRef::npos;
  LocatedText FullText = Line, SelectedText;
  std::optional<std::string> Error = Line.Error;
  if (Run.IsConditional) {
    auto Expansion =
        expandConditionals(Line, Features ? *Features : FeatureSet());
    if (!Expansion) {
      Error = std::move(Expansion.error());
    } else {
      SelectedText = std::move(Expansion->Line);
      if (!Features)
        Run.UncertaintyReason = "uses the substitution '%if'";
      else if (!Expansion->UnknownCondition.empty())
        Run.UncertaintyReason =
            formatv("depends on '{0}', which mirls cannot evaluate",
                    Expansion->UnknownCondition);
    }
  }
  if (!Macros.expandMacros(FullText) || !Macros.expandMacros(SelectedText)) {
    Run.UncertaintyReason = formatv("is longer than the limit of {0} MiB",
                                    limits::MaxRunLineBytes / limits::MiB);
    return Run;
  }
  const LocatedText &Commands = Run.IsConditional ? SelectedText : FullText;
  static_cast<ShellLine &>(Run) = parseShellLine(Commands);
  Run.Text = StringRef(FullText.Text).trim().str();
  if (findSubstitution(Commands.Text, "%T") != StringRef::npos)
    Run.SyntaxError = "lit does not support '%T'; use '%t'";
  if (Error)
    Run.SyntaxError = std::move(Error);
  return Run;
}

/// Appends the conditions of \p Line to \p Conditions. Returns an error message
/// if one of them is malformed.
static std::optional<std::string>
addConditions(std::vector<FeatureCondition> &Conditions,
              const JoinedLine &Line) {
  std::optional<std::string> Error;
  for (StringRef Item : llvm::split(Line.Text, ',')) {
    Item = Item.trim();
    if (Item.empty())
      continue;
    Conditions.push_back({Item.str(), Line.Loc});
    if (Item != "*" && evaluateCondition(Item, {}) == ConditionValue::Malformed)
      Error = formatv("cannot parse the condition '{0}'", Item);
  }
  return Error;
}

namespace {

/// The llc command that produced the contents of a pipe or a file.
struct DataOrigin {
  const LlcCommand *Llc = nullptr;
  bool IsFiltered = false;
};

} // namespace

/// Tracks llc's output through \p Pipeline, appends each FileCheck command to
/// \p Checks, and records written files in \p FileOrigins. Removes the
/// pipeline's llc commands from the front of \p RemainingLlcCommands.
static void findFileChecks(const ShellPipeline &Pipeline,
                           unsigned RunLineNumber,
                           ArrayRef<LlcCommand> &RemainingLlcCommands,
                           llvm::StringMap<DataOrigin> &FileOrigins,
                           std::vector<FileCheckCommand> &Checks) {
  DataOrigin PipeOrigin;
  for (const ShellCommand &Command : Pipeline.Commands) {
    if (!RemainingLlcCommands.empty() &&
        RemainingLlcCommands.front().Shell == &Command) {
      const LlcCommand &Llc = RemainingLlcCommands.consume_front();
      PipeOrigin = {&Llc};
      if (Llc.Output)
        FileOrigins[*Llc.Output] = PipeOrigin;
    } else if (auto Check = readFileCheckCommand(Command)) {
      if (std::optional<std::string> File = Check->getInputFile())
        PipeOrigin = FileOrigins.lookup(*File);
      Check->RunLineNumber = RunLineNumber;
      Check->SourceLlc = PipeOrigin.Llc;
      Check->IsFiltered = PipeOrigin.IsFiltered;
      Checks.push_back(std::move(*Check));
      PipeOrigin = {};
    } else {
      if (!PipeOrigin.Llc)
        PipeOrigin = FileOrigins.lookup(Command.getStdinFile().value_or(
            Command.Words.empty() ? "" : Command.Words.back().Text));
      PipeOrigin.IsFiltered |= PipeOrigin.Llc && Command.getProgram() != "cat";
    }
    for (const Redirection &Redirect : Command.Redirections)
      if (StringRef(Redirect.Operator).ends_with(">"))
        FileOrigins[Redirect.Target.Text] = PipeOrigin;
  }
}

static void findCommands(TestScript &Script) {
  for (const RunLine &Run : Script.RunLines)
    for (const ShellPipeline &Pipeline : Run.Pipelines)
      for (const ShellCommand &Command : Pipeline.Commands)
        if (std::optional<LlcCommand> Llc = readLlcCommand(Command)) {
          Llc->RunLineNumber = Run.Number;
          Script.LlcCommands.push_back(std::move(*Llc));
        }

  ArrayRef<LlcCommand> RemainingLlcCommands = Script.LlcCommands;
  llvm::StringMap<DataOrigin> FileOrigins;
  for (const RunLine &Run : Script.RunLines)
    for (const ShellPipeline &Pipeline : Run.Pipelines)
      findFileChecks(Pipeline, Run.Number, RemainingLlcCommands, FileOrigins,
                     Script.FileCheckCommands);
}

TestScript parseTestScript(ArrayRef<LocatedLitLine> Lines,
                           const FeatureSet *Features) {
  // The lines are stored in reverse, so that removing the next one moves no
  // elements.
  std::vector<const LocatedLitLine *> PendingLines;
  for (const LocatedLitLine &Line : llvm::reverse(Lines))
    PendingLines.push_back(&Line);

  TestScript Script;
  Script.Lines = Lines;
  MacroTable Macros;
  bool HasRetryCount = false;
  while (!PendingLines.empty() && PendingLines.back()->Kind != LitLine::End) {
    const LitLine FirstLine = *PendingLines.back();
    JoinedLine Line = consumeJoinedLine(PendingLines);
    auto RecordError = [&](std::optional<ScriptError> &FirstError,
                           const std::optional<std::string> &Message) {
      if (Message && !FirstError)
        FirstError = {Line.Loc,
                      formatv("the {0} line is malformed: {1}",
                              FirstLine.Keyword.drop_back(), *Message)};
    };
    RecordError(Script.ParseError, Line.Error);
    if (isRunOrDefinition(FirstLine.Kind))
      substituteLineNumbers(Line);

    if (FirstLine.Kind == LitLine::Run) {
      Script.RunLines.push_back(parseRunLine(Line, Macros, Features));
      Script.RunLines.back().Number = Script.RunLines.size();
    } else if (isDefinition(FirstLine.Kind)) {
      RecordError(Script.ParseError,
                  MacroTable::checkDefinitionSyntax(Line.Text));
      RecordError(
          Script.DefinitionError,
          Macros.addDefinition(Line.Text, FirstLine.Kind == LitLine::Redefine));
    } else if (FirstLine.Kind == LitLine::AllowRetries) {
      int64_t RetryCount = 0;
      if (std::exchange(HasRetryCount, true) ||
          StringRef(Line.Text).ltrim(" \t+").getAsInteger(10, RetryCount))
        RecordError(
            Script.ParseError,
            "expected at most one ALLOW_RETRIES line, with an integer value");
    } else {
      RecordError(Script.ParseError,
                  addConditions(FirstLine.Kind == LitLine::XFail
                                    ? Script.XFailConditions
                                : FirstLine.Kind == LitLine::Requires
                                    ? Script.RequiresConditions
                                    : Script.UnsupportedConditions,
                                Line));
    }
  }

  findCommands(Script);
  return Script;
}

CheckPrefixes TestScript::getCheckPrefixes() const {
  CheckPrefixes Result{{}, {}};
  for (const FileCheckCommand &Check : FileCheckCommands)
    if (Check.ChecksTestFile) {
      llvm::append_range(Result.Checks, Check.Prefixes.Checks);
      llvm::append_range(Result.Comments, Check.Prefixes.Comments);
    }
  for (std::vector<std::string> *List : {&Result.Checks, &Result.Comments}) {
    llvm::sort(*List);
    List->erase(llvm::unique(*List), List->end());
  }
  return Result;
}

} // namespace mirls
