#include "mirlib/test/assembly/WriteAssemblyChecks.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

namespace mirls {

namespace {

class AssemblyCheckWriter {
public:
  AssemblyCheckWriter(const SourceFile &File, CheckTable &AssemblyTable,
                      CheckTable &MIRTable, const UpdateOptions &Options);

  std::expected<AssemblyCheckText, TestFailure> write();

private:
  void addLine(const Twine &Line);
  void addBlock(const PrefixChecks &Block);
  StringRef parseCheckPrefix(StringRef Line) const;
  bool dropOldCheck(StringRef Line, uint32_t LineNumber);
  void addFunctionChecks();
  void checkFunctionCoverage();
  void processLine(StringRef Line, uint32_t LineNumber);
  void addChecksAtEnd();
  void addUnusedPrefixes();

  const SourceFile &File;
  CheckTable &AssemblyTable, &MIRTable;
  const UpdateOptions &Options;
  const StringRef LineBreak;
  /// The comment markers for the file, and for the lines of its IR.
  const StringRef FileMarker, IRMarker;
  llvm::StringSet<> AllPrefixes, UsedPrefixes;

  /// The function that is being copied; empty outside of functions.
  StringRef Function;
  bool IsBeforeFirstInstruction = false;
  /// The prefixes that checked Function, and that check it now.
  llvm::StringSet<> OldPrefixes, NewPrefixes;

  AssemblyCheckText Result;
  std::optional<TestFailure> Error;
};

} // namespace

AssemblyCheckWriter::AssemblyCheckWriter(const SourceFile &File,
                                         CheckTable &AssemblyTable,
                                         CheckTable &MIRTable,
                                         const UpdateOptions &Options)
    : File(File), AssemblyTable(AssemblyTable), MIRTable(MIRTable),
      Options(Options), LineBreak(File.getLineBreak()),
      FileMarker(File.getLanguage() == Language::MIR ? "#" : ";"),
      IRMarker(File.getLanguage() == Language::MIR ? "  ;" : ";") {
  for (const CheckTable *Table : {&AssemblyTable, &MIRTable})
    for (const FileCheckCommand *Check : Table->getCommands())
      AllPrefixes.insert_range(Check->Prefixes.Checks);
}

void AssemblyCheckWriter::addLine(const Twine &Line) {
  llvm::SmallString<128> Storage;
  (Result.Text += Line.toStringRef(Storage)) += LineBreak;
}

void AssemblyCheckWriter::addBlock(const PrefixChecks &Block) {
  for (const std::string &Line : Block.Lines)
    addLine(IRMarker + " " + Line);
  UsedPrefixes.insert(Block.Prefix);
  NewPrefixes.insert(Block.Prefix);
}

/// Returns the name that \p Line defines, or an empty name.
static StringRef parseDefinedFunctionName(StringRef Line) {
  Line = Line.ltrim();
  if (!Line.consume_front("define") || Line.empty() || !isBlank(Line.front()))
    return {};
  Line = Line.split('@').second;
  Line.consume_front("\"");
  const StringRef Name = Line.take_while([](char C) {
    return llvm::isAlnum(C) || !llvm::isASCII(C) ||
           StringRef("_.$-").contains(C);
  });
  return Line.drop_front(Name.size()).ltrim("\" \t").starts_with("(")
             ? Name
             : StringRef();
}

/// Returns the prefix if \p Line is a directive that is regenerated.
StringRef AssemblyCheckWriter::parseCheckPrefix(StringRef Line) const {
  Line = Line.ltrim();
  if (!(Line.consume_front(";") || Line.consume_front("#") ||
        Line.consume_front("//")) ||
      !Line.contains(':'))
    return {};
  StringRef Prefix = Line.ltrim().split(':').first;
  for (StringRef Suffix :
       {"-NEXT", "-NOT", "-DAG", "-LABEL", "-SAME", "-EMPTY"})
    if (Prefix.consume_back(Suffix))
      break;
  return AllPrefixes.contains(Prefix) ? Prefix : StringRef();
}

bool AssemblyCheckWriter::dropOldCheck(StringRef Line, uint32_t LineNumber) {
  const StringRef Prefix = parseCheckPrefix(Line);
  if (Prefix.empty())
    return false;
  OldPrefixes.insert(Prefix);
  Result.ReplacedLines.push_back(LineNumber);
  if (Line.split(':').first.ends_with("-NOT"))
    Result.ReplacedNegativeLines.push_back(LineNumber);
  return true;
}

void AssemblyCheckWriter::addFunctionChecks() {
  for (CheckTable *Table : {&AssemblyTable, &MIRTable}) {
    bool IsFirstBlock = true;
    for (const PrefixChecks &Block : Table->generateChecks(Function)) {
      if (!std::exchange(IsFirstBlock, false))
        addLine(IRMarker);
      addBlock(Block);
    }
  }
}

/// A generated test may have had a conflict all along, which is only noted.
void AssemblyCheckWriter::checkFunctionCoverage() {
  for (const CheckTable *Table : {&AssemblyTable, &MIRTable})
    for (const FileCheckCommand *Check : Table->getCommands()) {
      auto UsesAnyOf = [&](const llvm::StringSet<> &Prefixes) {
        return llvm::any_of(Check->Prefixes.Checks, [&](StringRef Prefix) {
          return Prefixes.contains(Prefix);
        });
      };
      const bool HasConflict = Table->hasConflict(*Check, Function);
      if (UsesAnyOf(NewPrefixes) || (!HasConflict && !UsesAnyOf(OldPrefixes)))
        continue;
      std::string Message =
          HasConflict
              ? formatv("RUN line {0} shares each of its prefixes with a RUN "
                        "line that differs in '{1}'; add a unique prefix to it",
                        Check->RunLineNumber, Function)
                    .str()
              : formatv("RUN line {0} would lose its checks for '{1}', whose "
                        "body is not found in llc's output for every RUN line "
                        "with the same prefix",
                        Check->RunLineNumber, Function)
                    .str();
      if (!UsesAnyOf(OldPrefixes) && getGeneratedFormat(File))
        Result.Notes.push_back(std::move(Message));
      else if (!Error)
        Error = {.Loc = Check->getProgramLoc(),
                 .Message = std::move(Message),
                 .RunLineNumber = Check->RunLineNumber};
    }
}

void AssemblyCheckWriter::processLine(StringRef Line, uint32_t LineNumber) {
  const StringRef Code = Line.ltrim();
  const bool IsSeparator = Code == ";" || Code == ";.";
  if (Options.IncludeGeneratedFunctions) {
    if (!IsSeparator && !dropOldCheck(Line, LineNumber))
      addLine(Line);
    return;
  }
  if (IsBeforeFirstInstruction) {
    if (Line.empty())
      return;
    // The checks follow any comment that precedes the old ones.
    if (Code.starts_with(";") && parseCheckPrefix(Line).empty())
      return addLine(Line);
    addFunctionChecks();
    IsBeforeFirstInstruction = false;
  }
  if (!Function.empty()) {
    if (!IsSeparator && !dropOldCheck(Line, LineNumber))
      addLine(Line);
    if (Code == "}") {
      checkFunctionCoverage();
      Function = {};
    }
    return;
  }
  addLine(Line);
  const StringRef Name = parseDefinedFunctionName(Line);
  if (!Name.empty() &&
      (Options.FunctionName.empty() || Options.FunctionName == Name)) {
    Function = Name;
    IsBeforeFirstInstruction = true;
    OldPrefixes.clear();
    NewPrefixes.clear();
  }
}

/// Functions that passes create have no definition in the IR, so all checks
/// follow it, in the order of the output.
void AssemblyCheckWriter::addChecksAtEnd() {
  llvm::StringSet<> VisitedPrefixes;
  for (const FileCheckCommand *Check : AssemblyTable.getCommands())
    for (StringRef Prefix : Check->Prefixes.Checks) {
      if (!VisitedPrefixes.insert(Prefix).second)
        continue;
      for (StringRef Name : AssemblyTable.getFunctionNames(Prefix)) {
        if (!UsedPrefixes.empty())
          addLine(IRMarker);
        if (PrefixChecks Block = AssemblyTable.generateChecks(Name, Prefix);
            !Block.Lines.empty()) {
          addBlock(Block);
        } else {
          Function = Name;
          NewPrefixes.clear();
          for (const FileCheckCommand *Other : AssemblyTable.getCommands())
            if (!AssemblyTable.hasConflict(*Other, Name))
              NewPrefixes.insert_range(Other->Prefixes.Checks);
          checkFunctionCoverage();
        }
      }
    }
}

/// FileCheck rejects a prefix without checks.
void AssemblyCheckWriter::addUnusedPrefixes() {
  std::set<StringRef> UnusedPrefixes;
  for (StringRef Prefix : AllPrefixes.keys())
    if (!UsedPrefixes.contains(Prefix))
      UnusedPrefixes.insert(Prefix);
  if (!UnusedPrefixes.empty())
    addLine(FileMarker + FileMarker + " " + UnusedPrefixesNote);
  for (StringRef Prefix : UnusedPrefixes)
    addLine(FileMarker + " " + Prefix + ": {{.*}}");
}

std::expected<AssemblyCheckText, TestFailure> AssemblyCheckWriter::write() {
  const std::string OldText = File.getText();
  StringRef Remaining = OldText;
  if (Remaining.consume_front(ByteOrderMark))
    Result.Text = ByteOrderMark;
  const std::string NoteStart = (FileMarker + " " + GeneratedNote).str();
  addLine(NoteStart + AssemblyGeneratorScript +
          (Options.NoteArguments.empty() ? "" : " UTC_ARGS: ") +
          Options.NoteArguments);
  bool IsInUnusedPrefixList = false;
  for (uint32_t LineNumber = 0; !Remaining.empty(); ++LineNumber) {
    const StringRef Line = takeLine(Remaining).rtrim();
    if (LineNumber == 0 ? Line.contains(GeneratedNote)
                        : Line.starts_with(NoteStart))
      continue;
    // Unlike the script, this keeps any tests below the list.
    if (Line.contains(UnusedPrefixesNote) ||
        (IsInUnusedPrefixList &&
         (Line.ends_with(": {{.*}}") || Remaining.ltrim().empty()) &&
         (Line.empty() || Line.starts_with(FileMarker)))) {
      IsInUnusedPrefixList = true;
      Result.ReplacedLines.push_back(LineNumber);
    } else if (Options.isEnabledAt(LineNumber)) {
      processLine(Line, LineNumber);
    } else {
      addLine(Line);
    }
  }
  if (Options.IncludeGeneratedFunctions)
    addChecksAtEnd();
  if (Error)
    return std::unexpected(std::move(*Error));
  if (UsedPrefixes.empty() && !getGeneratedFormat(File))
    return std::unexpected(TestFailure{
        {}, "no function of llc's output has a definition in the test's IR"});
  if (Options.CheckUnusedPrefixes)
    addUnusedPrefixes();
  return std::move(Result);
}

std::expected<AssemblyCheckText, TestFailure>
writeAssemblyChecks(const SourceFile &File, CheckTable &AssemblyTable,
                    CheckTable &MIRTable, const UpdateOptions &Options) {
  return AssemblyCheckWriter(File, AssemblyTable, MIRTable, Options).write();
}

} // namespace mirls
