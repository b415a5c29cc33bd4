#include "mirlib/backend/LlcStderr.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

RunningPass parseRunningPass(StringRef Entry) {
  if (!Entry.consume_front("Running pass ") || Entry.empty())
    return {};
  // The new pass manager uses double quotes, and no sigil.
  const std::string Quote(1, Entry.front());
  auto [Title, Unit] = Entry.drop_front().split(Quote + " on ");
  StringRef Function =
      Unit.split("function " + Quote).second.rsplit(Quote).first;
  Function.consume_front("@");
  return {Title, Function.trim('"')};
}

constexpr llvm::StringLiteral ErrorPrefix = "error: ",
                              FatalErrorPrefix = "LLVM ERROR: ",
                              VerifierReportPrefix = "*** Bad machine code: ";

static bool startsCrashReport(StringRef Line) {
  return Line.starts_with("PLEASE submit") || Line.starts_with("Stack dump");
}

size_t findCrashReport(StringRef Log) {
  for (StringRef Remaining = Log; !Remaining.empty();)
    if (StringRef Line = takeLine(Remaining); startsCrashReport(Line))
      return Line.data() - Log.data();
  return Log.size();
}

LlcStderr parseLlcStderr(StringRef Log) {
  LlcStderr Result;
  bool IsInFatalError = false, IsInReport = false;
  for (StringRef Remaining = Log; !Remaining.empty();) {
    const StringRef Line = takeLine(Remaining);
    StringRef Text = Line;
    const bool IsFatal = Text.consume_front(FatalErrorPrefix);
    const bool IsReport = Line.starts_with(VerifierReportPrefix);
    if (Result.FromFirstError.empty() &&
        (IsFatal || IsReport || Line.contains(ErrorPrefix)))
      Result.FromFirstError = sliceBetween(Line.begin(), Log.end());

    IsInFatalError = IsFatal || (IsInFatalError && !startsCrashReport(Line));
    IsInReport |= IsReport;
    if (IsInFatalError) {
      Result.FatalError =
          IsFatal ? Text : mergeSlices(Result.FatalError, Line).rtrim();
    } else if (IsInReport) {
      if (IsReport && Result.RejectedFunction.empty())
        Result.RejectedFunction =
            findRejectedFunction(sliceBetween(Line.begin(), Log.end()))
                .value_or("")
                .trim();
    } else if (Line.starts_with("# After ") || Line.starts_with("# Before ")) {
      Result.VerifierBanner = Line.drop_front(2);
    } else if (Text.consume_front(ErrorPrefix)) {
      Result.Errors.push_back(Text);
    } else if (Line.starts_with("<") && Line.contains(": error: ")) {
      // An assembler error: "<inline asm>:1:2: error: ...".
      Result.Errors.push_back(Line.split(": error: ").second);
    }
  }
  return Result;
}

std::string numberDAGNodes(StringRef Message) {
  if (!Message.starts_with("Cannot select"))
    return Message.str();
  constexpr size_t MinAddressDigits = 6;
  llvm::StringMap<size_t> Numbers;
  std::string Result;
  for (size_t Offset; (Offset = Message.find(" 0x")) != StringRef::npos;) {
    const StringRef Digits =
        Message.drop_front(Offset + strlen(" 0x")).take_while(llvm::isHexDigit);
    if (Digits.size() < MinAddressDigits)
      Result += sliceBetween(Message.begin(), Digits.end());
    else
      Result +=
          formatv("{0} t{1}", Message.take_front(Offset),
                  Numbers.try_emplace(Digits, Numbers.size()).first->second);
    Message = sliceBetween(Digits.end(), Message.end());
  }
  return Result += Message;
}

std::optional<StringRef> findRejectedFunction(StringRef Log) {
  StringRef Remaining = Log.split("\n- function:    ").second;
  return Remaining.empty() ? std::nullopt : std::optional(takeLine(Remaining));
}

/// Returns the text from the last \p Marker in \p Log to the end of its line.
static StringRef findLastLineFrom(StringRef Log, StringRef Marker) {
  StringRef Remaining = Log.substr(Log.rfind(Marker));
  return takeLine(Remaining).trim();
}

std::string findCrashMessage(StringRef Log) {
  constexpr llvm::StringLiteral UnreachableMarker = "UNREACHABLE executed";
  const size_t Offset = Log.rfind(UnreachableMarker);
  if (Offset == StringRef::npos)
    return findLastLineFrom(Log, "Assertion `").rtrim('.').trim().str();
  // llvm_unreachable prints its message on the preceding line.
  const std::string Message = formatv(
      "{0} {1}", getEnclosingLine(Log, Log.take_front(Offset).rtrim().end()),
      findLastLineFrom(Log, UnreachableMarker));
  return StringRef(Message).trim().str();
}

std::optional<JobFailure> parseFailure(StringRef Log, int ExitCode,
                                       int Signal) {
  const std::string PassContext = findLastLineFrom(Log, "Running pass ").str();
  StringRef FatalMessage = findLastLineFrom(Log, FatalErrorPrefix);
  // In the middle of a line, the prefix is part of a CHECK line that an error
  // quotes.
  const bool IsQuoted = getEnclosingLine(Log, FatalMessage.begin()).begin() !=
                        FatalMessage.begin();
  if (FatalMessage.consume_front(FatalErrorPrefix) &&
      (Signal || (ExitCode && !IsQuoted)))
    return JobFailure{FatalMessage == "out of memory" ? JobFailure::OutOfMemory
                      : Signal                        ? JobFailure::Abort
                                                      : JobFailure::Exit,
                      FatalMessage.str(), PassContext, ExitCode};
  if (!Signal)
    return std::nullopt;
  return JobFailure{JobFailure::Crash, findCrashMessage(Log), PassContext};
}

StringRef stripErrorPrefixes(StringRef Line) {
  constexpr StringRef Prefixes[] = {"llc: ", ErrorPrefix,
                                    "llc: ", FatalErrorPrefix, "*** "};
  for (StringRef Prefix : Prefixes)
    Line.consume_front(Prefix);
  Line.consume_back(" ***");
  return Line;
}

std::optional<StringRef> findFirstErrorMessage(StringRef Log) {
  for (StringRef Prefix : {VerifierReportPrefix, ErrorPrefix})
    if (StringRef Remaining = Log.split(Prefix).second; !Remaining.empty())
      return takeLine(Remaining).rtrim(" *");
  return std::nullopt;
}

std::optional<StringRef> findLastErrorMessage(StringRef Log) {
  if (!Log.contains(ErrorPrefix))
    return std::nullopt;
  return Log.rsplit(ErrorPrefix).second;
}

static bool consumeInputName(StringRef &Text, StringRef InputName) {
  // The YAML parser does not know the input's name.
  return (Text.consume_front(InputName) || Text.consume_front("YAML")) &&
         Text.consume_front(":");
}

static bool consumeLineAndColumn(StringRef &Text, ErrorLocation &Location) {
  return !Text.consumeInteger(10, Location.Line) && Text.consume_front(":") &&
         !Text.consumeInteger(10, Location.Column);
}

std::optional<ErrorLocation> consumeErrorLocation(StringRef &Message,
                                                  StringRef InputName) {
  StringRef Remaining = Message;
  ErrorLocation Location;
  if (!consumeInputName(Remaining, InputName) ||
      !consumeLineAndColumn(Remaining, Location))
    return std::nullopt;
  Message = Remaining;
  return Location;
}

std::vector<ParserError> parseParserErrors(StringRef Log, StringRef InputName) {
  std::vector<ParserError> Errors;
  while (!Log.empty()) {
    StringRef Line = takeLine(Log);
    if (!Line.consume_front(ErrorPrefix) || !consumeInputName(Line, InputName))
      continue;
    ParserError &Error = Errors.emplace_back();
    if (ErrorLocation Location;
        consumeLineAndColumn(Line, Location) && Line.consume_front(":")) {
      Error.Line = Location.Line - 1;
      Error.Column = Location.Column - 1;
    }
    Error.Message = Line.trim();
  }
  return Errors;
}

constexpr llvm::StringLiteral InvalidModuleError =
    "input module cannot be verified";

static bool containsAny(StringRef Text, ArrayRef<StringRef> Substrings) {
  return llvm::any_of(Substrings, [&](StringRef Substring) {
    return Text.contains(Substring);
  });
}

void parseLoadErrors(StringRef Log, StringRef InputName, LoadResult &Result) {
  Result.Errors = parseParserErrors(Log, InputName);
  for (StringRef Remaining = Log; !Remaining.empty();) {
    const StringRef Line = takeLine(Remaining);
    if (Line.contains(InvalidModuleError))
      Result.IRVerifierLog = sliceBetween(Log.begin(), Line.begin());
    if (containsAny(Line, {"unable to get target", "invalid target",
                           "invalid optimization level"}))
      Result.SetupError = findLastErrorMessage(Line).value_or("");
  }
}

std::vector<FlagError> parseFlagErrors(StringRef Log) {
  std::vector<FlagError> Errors;
  while (!Log.empty()) {
    const StringRef Line = takeLine(Log);
    const StringRef UnknownFlag =
        Line.split("Unknown command line argument '-").second.ltrim('-');
    const StringRef Flag = UnknownFlag.empty()
                               ? Line.split(": for the -").second.ltrim('-')
                               : UnknownFlag;
    if (!Flag.empty())
      Errors.push_back(
          {Flag.take_front(Flag.find_first_of("'= ")), !UnknownFlag.empty()});
  }
  return Errors;
}

std::vector<LlcRemark> parseRemarks(StringRef Log) {
  auto ParseNumber = [](StringRef Text) -> uint32_t {
    uint32_t Number = 0;
    return Text.consumeInteger(10, Number) ? 0 : Number;
  };
  std::vector<LlcRemark> Remarks;
  while (!Log.empty()) {
    StringRef Line = takeLine(Log);
    if (!Line.consume_front("remark: "))
      continue;
    auto [Location, Message] = Line.split(": ");
    auto [FileAndLine, Column] = Location.rsplit(':');
    Remarks.push_back(
        {{ParseNumber(FileAndLine.rsplit(':').second), ParseNumber(Column)},
         Message});
  }
  return Remarks;
}

std::vector<StringRef> findSubtargetWarnings(StringRef Log) {
  std::vector<StringRef> Warnings;
  while (!Log.empty())
    if (StringRef Line = takeLine(Log);
        Line.contains(" (ignoring ") && Line.ends_with(")"))
      Warnings.push_back(Line);
  return Warnings;
}

StringRef parseLLVMVersion(StringRef Output) {
  return findLastLineFrom(Output, "LLVM version ").rsplit(' ').second;
}

bool reportsUnknownCPU(StringRef Log) {
  return Log.contains("is not a recognized processor");
}

bool reportsUnknownFeature(StringRef Log) {
  return Log.contains("is not a recognized feature");
}

bool reportsFastISelArgumentFailure(StringRef Log) {
  return Log.contains("FastISel didn't lower");
}

bool reportsOpenFailure(StringRef Log, StringRef Input) {
  for (StringRef Remaining = Log; !Remaining.empty();) {
    const StringRef Line = takeLine(Remaining).trim();
    const StringRef Message = Line.rtrim(".')");
    if ((Message.ends_with("Permission denied") ||
         Message.ends_with("No such file or directory") ||
         Line.contains_insensitive("error opening ")) &&
        !Input.contains(Line))
      return true;
  }
  return false;
}

bool reportsErrorBeforeOpeningOutput(StringRef Log) {
  return containsAny(Log, {"Unknown command line argument", ": for the -",
                           "llc: error: llc: ", "invalid optimization level",
                           "invalid -binutils-version",
                           "input language must be", "-mxcoff-roptr option",
                           "-passes=<pipeline>", "unable to get target for",
                           "invalid target '", "No available targets"});
}

bool reportsErrorWithoutCleanup(StringRef Log) {
  return containsAny(Log,
                     {InvalidModuleError, "does not support generation of"});
}

} // namespace mirls
