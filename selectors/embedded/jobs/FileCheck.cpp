#include "mirlib/backend/FileCheck.h"
#include "mirlib/support/Diff.h"
#include "mirlib/support/Limits.h"
#include "mirlib/support/Text.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/Flags.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/FileCheck/FileCheck.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, Line, Column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, Begin, End)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileCheckMatch, Line, InputRange)

// The buffer names in FileCheck's diagnostics.
constexpr StringLiteral ChecksName = "checks", InputName = "input";

constexpr std::pair<StringLiteral, bool FileCheckRequest::*> BooleanFlags[] = {
    {"allow-deprecated-dag-overlap",
     &FileCheckRequest::AllowDeprecatedDagOverlap},
    {"allow-empty", &FileCheckRequest::AllowEmptyInput},
    {"allow-unused-prefixes", &FileCheckRequest::AllowUnusedPrefixes},
    {"enable-var-scope", &FileCheckRequest::EnableVarScope},
    {"ignore-case", &FileCheckRequest::IgnoreCase},
    {"match-full-lines", &FileCheckRequest::MatchFullLines},
    {"strict-whitespace", &FileCheckRequest::NoCanonicalizeWhiteSpace}};

/// These flags change FileCheck's input source or output, but not its result.
constexpr StringLiteral ResultNeutralFlags[] = {"color",
                                                "dump-input",
                                                "dump-input-context",
                                                "dump-input-filter",
                                                "input-file",
                                                "v",
                                                "vv"};

static void appendItems(std::vector<StringRef> &Items, StringRef List) {
  append_range(Items, split(List, ','));
}

/// Whether FileCheck's option parser accepts the value of \p Flag.
static bool hasValidValue(const LlcFlags::Flag &Flag) {
  const StringRef Name = Flag.Name;
  const StringRef Value = Flag.Value ? StringRef(*Flag.Value) : "";
  if (Name == "D")
    return Value.contains('=') && !Value.starts_with('=');
  if (Name == "dump-input")
    return is_contained({"always", "fail", "never"}, Value);
  if (Name == "dump-input-filter")
    return is_contained({"all", "annotation", "annotation-full", "error"},
                        Value);
  if (unsigned LineCount = 0; Name == "dump-input-context")
    return !Value.getAsInteger(0, LineCount);
  const bool IsBoolean = is_contained(make_first_range(BooleanFlags), Name) ||
                         is_contained({"color", "v", "vv"}, Name);
  return !IsBoolean || is_contained({"", "0", "1", "false", "False", "FALSE",
                                     "true", "True", "TRUE"},
                                    Value);
}

/// The result points into \p Flags.
static Expected<FileCheckRequest> parseFlags(const LlcFlags &Flags) {
  FileCheckRequest Request;
  for (auto [Name, Member] : BooleanFlags)
    Request.*Member = Flags.isEnabled(Name);
  for (const LlcFlags::Flag &Flag : Flags.Entries) {
    StringRef Value = Flag.Value ? StringRef(*Flag.Value) : "";
    if (!hasValidValue(Flag))
      return createStringError("FileCheck's flag '-" + Flag.Name +
                               "' does not accept the value '" + Value + "'");
    if (Flag.Name == "check-prefix")
      Request.CheckPrefixes.push_back(Value);
    else if (Flag.Name == "check-prefixes")
      appendItems(Request.CheckPrefixes, Value);
    else if (Flag.Name == "comment-prefixes")
      appendItems(Request.CommentPrefixes, Value);
    else if (Flag.Name == "implicit-check-not")
      Request.ImplicitCheckNot.push_back(Value);
    else if (Flag.Name == "D")
      Request.GlobalDefines.push_back(Value);
    else if (!is_contained(make_first_range(BooleanFlags), Flag.Name) &&
             !is_contained(ResultNeutralFlags, Flag.Name))
      return createStringError("FileCheck has no flag '-" + Flag.Name + "'");
  }
  return Request;
}

/// Canonicalizes the whitespace of \p Text into \p Storage, and adds that
/// buffer to \p Sources.
static StringRef addCanonicalBuffer(FileCheck &Checker, SourceMgr &Sources,
                                    StringRef Name, StringRef Text,
                                    SmallVectorImpl<char> &Storage) {
  StringRef Canonical = Checker.CanonicalizeFile(
      *MemoryBuffer::getMemBuffer(Text, Name, false), Storage);
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Canonical, Name),
                             SMLoc());
  return Canonical;
}

static std::vector<FileCheckMatch>
collectMatches(ArrayRef<compat::DirectiveMatch> RawMatches,
               const SourceMgr &Sources, StringRef Input,
               bool CollapseWhitespace) {
  const std::vector<StringRef> Lines = splitLines(Input);
  auto GetOriginalPosition =
      [&](std::pair<unsigned, unsigned> Loc) -> Position {
    auto [Line, Column] = Loc;
    const StringRef Text = Line <= Lines.size() ? Lines[Line - 1] : "";
    StringRef Remaining = Text;
    while (--Column > 0 && !Remaining.empty())
      Remaining = CollapseWhitespace && isBlank(Remaining.front())
                      ? Remaining.drop_while(isBlank)
                      : Remaining.drop_front();
    return {Line - 1, static_cast<uint32_t>(Text.size() - Remaining.size())};
  };
  std::vector<FileCheckMatch> Matches;
  for (const compat::DirectiveMatch &Match : RawMatches)
    Matches.push_back(
        {Sources.FindLineNumber(Match.CheckLoc) - 1,
         {GetOriginalPosition(Match.Begin), GetOriginalPosition(Match.End)}});
  // A label is matched twice: to find its block, and as the block's end.
  auto GetKey = [](const FileCheckMatch &M) {
    return std::tie(M.Line, M.InputRange);
  };
  sort(Matches, [&](auto &A, auto &B) { return GetKey(A) < GetKey(B); });
  Matches.erase(
      unique(Matches, [&](auto &A, auto &B) { return GetKey(A) == GetKey(B); }),
      Matches.end());
  return Matches;
}

/// Returns true if \p Input matches \p Checks; otherwise prints FileCheck's
/// errors. Fills \p Matches if \p Request is verbose.
static bool checkInput(const FileCheckRequest &Request, StringRef Checks,
                       StringRef Input, std::vector<FileCheckMatch> &Matches) {
  FileCheck Checker(Request);
  if (!Checker.ValidateCheckPrefixes())
    return false;
  SourceMgr Sources;
  SmallString<0> ChecksStorage, InputStorage;
  Checks =
      addCanonicalBuffer(Checker, Sources, ChecksName, Checks, ChecksStorage);
  if (Checker.readCheckFile(Sources, Checks))
    return false;
  if (Input.empty() && !Request.AllowEmptyInput) {
    errs() << "error: FileCheck's input is empty\n";
    return false;
  }
  std::vector<compat::DirectiveMatch> RawMatches;
  const bool HasPassed = compat::checkInput(
      Checker, Sources,
      addCanonicalBuffer(Checker, Sources, InputName, Input, InputStorage),
      Request.Verbose ? &RawMatches : nullptr);
  if (Request.Verbose)
    Matches = collectMatches(RawMatches, Sources, Input,
                             !Request.NoCanonicalizeWhiteSpace);
  return HasPassed;
}

static Message runFileCheck(const Message &Job, JobContext &) {
  const auto Flags = Job.Data["Flags"].get<LlcFlags>();
  const size_t ChecksSize = Job.Data["ChecksSize"];
  const StringRef CombinedText = Job.Text;
  Expected<FileCheckRequest> Request = parseFlags(Flags);
  std::vector<FileCheckMatch> Matches;
  bool HasPassed = false;
  if (Request) {
    Request->Verbose = Job.Data["RecordMatches"];
    HasPassed = checkInput(*Request, CombinedText.take_front(ChecksSize),
                           CombinedText.substr(ChecksSize), Matches);
  } else {
    errs() << "error: " << toString(Request.takeError()) << '\n';
  }
  return {{{"Passed", HasPassed}, {"Matches", Matches}}, ""};
}

/// Some FileCheck errors bypass the diagnostic handler, so all errors are
/// parsed from \p Log.
static std::vector<FileCheckError> parseErrors(StringRef Log) {
  std::vector<FileCheckError> Errors;
  auto TakeLine = [&] {
    StringRef Line;
    std::tie(Line, Log) = Log.split('\n');
    return Line;
  };
  while (!Log.empty()) {
    StringRef Remaining = TakeLine();
    auto [Buffer, AfterName] = Remaining.split(':');
    uint32_t Line = 0;
    const bool HasLocation = !AfterName.consumeInteger(10, Line);
    if (HasLocation) {
      Remaining = AfterName.split(": ").second;
      // Skips the quoted source line and the caret line.
      TakeLine();
      TakeLine();
    }
    if (Remaining.consume_front("error: "))
      Errors.push_back(
          {Buffer == ChecksName ? std::optional(Line - 1) : std::nullopt,
           Remaining.str()});
    else if (Remaining.consume_front("note: ") && Buffer == InputName &&
             !Errors.empty())
      Errors.back().Notes.push_back({Line - 1, Remaining.str()});
  }
  return Errors;
}

static FileCheckResult readFileCheckResult(WorkerOutcome Outcome) {
  FileCheckResult Result{parseErrors(Outcome.Stderr)};
  if (!Outcome.Failure) {
    const Json &Reply = Outcome.Reports.back().Data;
    Reply.at("Matches").get_to(Result.Matches);
    // FileCheck continues after a malformed -implicit-check-not.
    if (Reply.at("Passed"))
      return {.Matches = std::move(Result.Matches)};
  } else if (Outcome.Failure->Kind != JobFailure::Exit) {
    // FileCheck rejects some patterns by calling exit(), which is not a worker
    // failure.
    Result.Failure = std::move(Outcome.Failure);
  }
  if (Result.Errors.empty() && !Result.Failure)
    Result.Errors.push_back({.Message = "FileCheck failed"});
  return Result;
}

FileCheckResult EmbeddedBackend::runFileCheckJob(const FileCheckJob &Job) {
  const std::string CombinedText = Job.CheckText + Job.Input;
  return Pool->run({runFileCheck,
                    {{"Flags", Job.Flags},
                     {"ChecksSize", Job.CheckText.size()},
                     {"RecordMatches", Job.RecordMatches}},
                    CombinedText,
                    limits::getPassTimeout(CombinedText.size()),
                    TargetIndependentKey},
                   readFileCheckResult);
}

} // namespace mirls
