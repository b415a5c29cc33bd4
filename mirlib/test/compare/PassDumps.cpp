#include "mirlib/test/compare/PassDumps.h"
#include "mirlib/support/CacheKey.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Appends the instruction \p Line to \p Result, with each virtual register
/// numbered by its first appearance.
static void appendCanonicalInstr(StringRef Line,
                                 llvm::StringMap<size_t> &RegisterNumbers,
                                 std::string &Result) {
  for (StringRef Suffix : {" :: ", " debug-", " implicit", " <regmask", ";"})
    Line = Line.split(Suffix).first;
  for (StringRef Word : llvm::split(Line, ' ')) {
    Word = Word.rtrim(',');
    if (llvm::is_contained({"", "killed", "dead", "renamable"}, Word))
      continue;
    const StringRef Number = Word.drop_front().take_while(llvm::isDigit);
    if (Word.front() == '%' && !Number.empty()) {
      Result += std::to_string(
          RegisterNumbers.try_emplace(Number, RegisterNumbers.size())
              .first->second);
      Word =
          Word.drop_front(1 + Number.size()).split(':').first.split('(').first;
      Result += '%';
    }
    (Result += Word) += ' ';
  }
  Result += '\n';
}

static uint64_t hashMachineDump(StringRef Dump) {
  std::string Text;
  llvm::StringMap<size_t> RegisterNumbers;
  bool IsInBody = false;
  while (!Dump.empty()) {
    StringRef Line = takeLine(Dump);
    // Skips a slot index, such as `16B`.
    if (!Line.empty() && llvm::isDigit(Line.front()))
      Line = Line.drop_until(isBlank);
    Line = Line.trim();
    if (Line.starts_with("# End machine code"))
      break;
    if (Line.starts_with("bb.")) {
      IsInBody = true;
      Text += "bb\n";
    } else if (Line.starts_with("cp#") ||
               (IsInBody && !Line.empty() && !Line.starts_with(";") &&
                !Line.starts_with("successors:") &&
                !Line.starts_with("liveins:"))) {
      appendCanonicalInstr(Line, RegisterNumbers, Text);
    }
  }
  return CacheKey(Text).getHash();
}

/// Consumes \p Dump up to the end of the function, and returns its lines
/// without comments, metadata and the numbers of attribute groups.
static std::vector<std::string> consumeIRBody(StringRef &Dump) {
  std::vector<std::string> Lines;
  for (StringRef Line; !Dump.empty() && (Line = takeLine(Dump)) != "}";) {
    std::string Text;
    for (StringRef Word :
         llvm::split(Line.split(';').first.split(", !").first, ' '))
      if (!Word.starts_with("#") && !Word.starts_with("!"))
        Text += Word;
    if (!Text.empty())
      Lines.push_back(std::move(Text));
  }
  return Lines;
}

/// \p Title has the form `Greedy Register Allocator (greedy)`. A pass that is
/// not registered has only the first part.
static std::string parseDumpPassName(StringRef Title) {
  if (!Title.ends_with(")"))
    return Title.str();
  const auto [Description, Name] = Title.drop_back().rsplit(" (");
  return (Name.empty() ? Description : Name).str();
}

llvm::StringMap<FunctionStates> parsePassDumps(StringRef Log) {
  llvm::StringMap<FunctionStates> Functions;
  FunctionStates *LastIRFunction = nullptr;
  std::vector<std::string> SortedIRLines;
  for (Log = Log.split("*** ").second; !Log.empty();) {
    StringRef Title = takeLine(Log);
    const size_t DumpEnd = Log.find("*** ");
    StringRef Dump = Log.take_front(DumpEnd);
    Log = Log.substr(Dump.size() + 4);
    Title = Title.rsplit(" ***").first;
    if (!Title.consume_front("IR Dump After ") &&
        !Title.starts_with("Final LLVM Code"))
      continue;

    const bool IsUnchanged = Title.consume_back(" omitted because no change");
    if (IsUnchanged || Dump.starts_with("# Machine code")) {
      const auto [PassTitle, Name] = Title.rsplit(" on ");
      std::vector<PassState> &States = Functions[Name].MachineStates;
      // The IR verifier runs between the selector's input and the selector.
      if (IsUnchanged && States.empty() && !Functions[Name].IRStates.empty())
        continue;
      States.push_back({parseDumpPassName(PassTitle),
                        !IsUnchanged     ? hashMachineDump(Dump)
                        : States.empty() ? 0
                                         : States.back().Hash});
      continue;
    }
    // A loop pass prints only its loop. It has changed the function if the loop
    // has a line that the last dump of the function lacks.
    if (!Dump.contains("define ") && LastIRFunction &&
        Dump.contains("; Loop:")) {
      const std::vector<std::string> Lines = consumeIRBody(Dump);
      uint64_t Hash = LastIRFunction->IRStates.back().Hash;
      if (!llvm::all_of(Lines, [&](const std::string &Line) {
            return llvm::binary_search(SortedIRLines, Line);
          }))
        Hash = CacheKey(Hash, Lines).getHash();
      LastIRFunction->IRStates.push_back({parseDumpPassName(Title), Hash});
    }
    while (!Dump.empty())
      if (const StringRef Line = takeLine(Dump); Line.starts_with("define ")) {
        StringRef Name = Line.split('@').second;
        const char Terminator = Name.consume_front("\"") ? '"' : '(';
        Name = Name.split(Terminator).first;
        LastIRFunction = &Functions[Name];
        // Since LLVM 23, -print-changed also lists the IR passes.
        LastIRFunction->MachineStates.clear();
        std::vector<std::string> Lines = consumeIRBody(Dump);
        LastIRFunction->IRStates.push_back(
            {parseDumpPassName(Title), CacheKey(Lines).getHash()});
        llvm::sort(Lines);
        SortedIRLines = std::move(Lines);
      }
  }
  return Functions;
}

/// Returns the passes of \p States that start from the last state \p Hash. Only
/// the last of them changes it, and the result is empty if no pass does.
static ArrayRef<PassState> getPassesFromState(ArrayRef<PassState> States,
                                              uint64_t Hash) {
  size_t End = States.size();
  while (End > 0 && States[End - 1].Hash != Hash)
    --End;
  if (End == States.size())
    return {};
  size_t Begin = End;
  while (Begin > 1 && States[Begin - 2].Hash == Hash)
    --Begin;
  return States.slice(Begin, End + 1 - Begin);
}

static bool containsPassState(ArrayRef<PassState> States, StringRef Pass) {
  return std::ranges::contains(States, Pass, &PassState::Pass);
}

PassDivergence findPassDivergence(ArrayRef<PassState> Before,
                                  ArrayRef<PassState> After) {
  // Zero stands for the state before the first pass.
  uint64_t CommonHash = 0;
  for (const PassState &State : After)
    if (std::ranges::contains(Before, State.Hash, &PassState::Hash))
      CommonHash = State.Hash;
  const ArrayRef<PassState> BeforePasses =
      getPassesFromState(Before, CommonHash);
  const ArrayRef<PassState> AfterPasses = getPassesFromState(After, CommonHash);
  PassDivergence Result{.IsAtStart = CommonHash == 0};
  if (BeforePasses.empty() || AfterPasses.empty()) {
    for (ArrayRef<PassState> Passes : {BeforePasses, AfterPasses})
      if (!Passes.empty())
        Result.Pass = Passes.back().Pass;
    return Result;
  }
  // Of two different passes, select the one that runs first.
  const std::string &BeforePass = BeforePasses.back().Pass;
  const std::string &AfterPass = AfterPasses.back().Pass;
  const bool IsBeforePassFirst = containsPassState(AfterPasses, BeforePass) ||
                                 (!containsPassState(BeforePasses, AfterPass) &&
                                  !containsPassState(After, BeforePass) &&
                                  containsPassState(Before, AfterPass));
  Result.Pass = IsBeforePassFirst ? BeforePass : AfterPass;
  return Result;
}

} // namespace mirls
