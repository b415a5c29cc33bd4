#include "mirlib/support/Diff.h"
#include "mirlib/test/Explain.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

using Note = FileCheckError::Note;

constexpr uint32_t NumContextLines = 2;

static const Note *findNote(const FileCheckError &Error,
                            StringRef MessagePrefix) {
  auto It = llvm::find_if(Error.Notes, [&](const Note &Candidate) {
    return StringRef(Candidate.Message).starts_with(MessagePrefix);
  });
  return It == Error.Notes.end() ? nullptr : &*It;
}

/// Returns the pattern of \p Directive with each variable replaced by its value
/// from the notes of \p Error.
static std::string substituteVariables(const CheckDirective &Directive,
                                       const FileCheckError &Error) {
  std::string Text;
  const char *CopiedEnd = Directive.Pattern.begin();
  for (const PatternPart &Part : parsePatternParts(Directive)) {
    const std::string MessagePrefix =
        formatv("with \"{0}\" equal to \"", Part.Body);
    const Note *ValueNote = findNote(Error, MessagePrefix);
    if (Part.Kind != PatternPart::Use || !ValueNote)
      continue;
    Text += sliceBetween(CopiedEnd, Part.Text.begin());
    Text += StringRef(ValueNote->Message)
                .substr(MessagePrefix.size())
                .rsplit('"')
                .first;
    CopiedEnd = Part.Text.end();
  }
  return Text += sliceBetween(CopiedEnd, Directive.Pattern.end());
}

/// Returns the input line that \p Directive was most likely intended to match.
static std::optional<uint32_t> findMismatchLine(const CheckDirective *Directive,
                                                const FileCheckError &Error) {
  if (const Note *MatchNote = findNote(Error, "found here"))
    return MatchNote->Line;
  const Note *PreviousMatchNote = findNote(Error, "previous match ended here");
  if (!PreviousMatchNote)
    PreviousMatchNote = findNote(Error, "scanning from here");
  const auto Kind = Directive ? Directive->Kind : CheckDirective::Plain;
  if (PreviousMatchNote && Kind == CheckDirective::Same)
    return PreviousMatchNote->Line;
  if (PreviousMatchNote &&
      (Kind == CheckDirective::Next || Kind == CheckDirective::Empty))
    return PreviousMatchNote->Line + 1;
  const Note *FuzzyMatchNote = findNote(Error, "possible intended match here");
  return FuzzyMatchNote ? std::optional(FuzzyMatchNote->Line) : std::nullopt;
}

/// Formats the lines around \p Line with line numbers, and marks \p Line if \p
/// IsMismatch.
static std::string formatInputContext(ArrayRef<StringRef> Lines, uint32_t Line,
                                      bool IsMismatch) {
  const uint32_t FirstLine =
      IsMismatch ? Line - std::min(Line, NumContextLines) : Line;
  std::string Text;
  for (uint32_t I = FirstLine;
       I <= FirstLine + 2 * NumContextLines && I < Lines.size(); ++I)
    Text += formatv("{0}{1,5} | {2}\n", IsMismatch && I == Line ? '>' : ' ',
                    I + 1, Lines[I].rtrim());
  return StringRef(Text).rtrim().str();
}

static std::optional<CheckDirective>
findDirectiveOnLine(const SourceFile &File, uint32_t Line,
                    const CheckPrefixes &Prefixes) {
  std::vector<CheckDirective> Directives =
      findCheckDirectives(File.getLine(Line), Prefixes);
  return Directives.empty() ? std::nullopt : std::optional(Directives.front());
}

static TestFailure explainFileCheckError(const SourceFile &File,
                                         const FileCheckCommand &Check,
                                         ArrayRef<StringRef> Input,
                                         const FileCheckError &Error) {
  TestFailure Result{.Loc = Check.getProgramLoc(),
                     .Message = Error.Message,
                     .IsFromFileCheck = true};
  std::optional<CheckDirective> Directive;
  if (Error.Line && Check.ChecksTestFile)
    Directive = findDirectiveOnLine(File, *Error.Line, Check.Prefixes);
  if (Directive)
    Result.Loc = File.getSectionAt(*Error.Line).getRange(Directive->Text);
  if (Error.Notes.empty())
    return Result;

  if (Directive) {
    const bool IsNot = Directive->Kind == CheckDirective::Not;
    Result.Expected =
        Directive->Kind == CheckDirective::Empty
            ? "an empty line"
            : (IsNot ? "no " : "") + substituteVariables(*Directive, Error);
  }
  const std::optional<uint32_t> Line =
      findMismatchLine(Directive ? &*Directive : nullptr, Error);
  if (Line) {
    StringRef Actual =
        *Line < Input.size() ? Input[*Line].trim() : "the end of the input";
    Result.Actual = Actual.empty() ? "an empty line" : Actual;
  }
  Result.Context = formatInputContext(
      Input, Line.value_or(Error.Notes.front().Line), Line.has_value());
  return Result;
}

std::vector<TestFailure>
explainFileCheckErrors(const SourceFile &File, const FileCheckCommand &Check,
                       StringRef Input, ArrayRef<FileCheckError> Errors) {
  const std::vector<StringRef> Lines = splitLines(Input);
  std::vector<TestFailure> Failures;
  Failures.reserve(Errors.size());
  for (const FileCheckError &Error : Errors)
    Failures.push_back(explainFileCheckError(File, Check, Lines, Error));
  return Failures;
}

} // namespace mirls
