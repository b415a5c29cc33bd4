#include "mirlib/refactor/CompareCode.h"
#include "mirlib/refactor/NormalizeOutput.h"
#include "mirlib/syntax/PrintedMIR.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

namespace {

struct CodeLine {
  StringRef RawText;
  std::string NormalizedText;
};

using CodeByFunction = llvm::MapVector<StringRef, std::vector<CodeLine>>;

} // namespace

static std::vector<CodeLine> getCodeLines(const Document &Function,
                                          bool CompareLiveIns) {
  llvm::StringMap<size_t> Numbers;
  auto RenumberRegister = [&](StringRef Register) {
    return "%" +
           std::to_string(
               Numbers.try_emplace(Register, Numbers.size()).first->second);
  };
  const YamlNode *Table = Function.getYaml().findChild("registers");
  std::vector<CodeLine> Code;
  for (StringRef Remaining = Function.getText(); !Remaining.empty();) {
    StringRef Line = takeUnwrappedLine(Remaining);
    // Ignore `noVRegs`: it can differ only because of an unused `registers:`
    // entry.
    if (Line.trim().empty() || Line.starts_with("noVRegs:") ||
        (Table && containsCursor(Table->Text, Line.begin())) ||
        (!CompareLiveIns && isBlockLiveInsLine(Line)))
      continue;
    std::string JoinedLine = Line.str();
    llvm::erase(JoinedLine, '\n');
    Code.push_back({Line, normalizeMIRLine(JoinedLine, RenumberRegister)});
  }
  return Code;
}

static CodeByFunction parseMIROutput(const SourceFile &Output,
                                     bool CompareLiveIns) {
  CodeByFunction Code;
  // Skip functions that only the IR defines; LLVM prints them with an empty
  // body.
  for (const Section &Function : Output.getFunctions())
    if (!Function->getBody().Blocks.empty())
      llvm::append_range(Code[Function->getName()],
                         getCodeLines(*Function.Doc, CompareLiveIns));
  return Code;
}

static CodeByFunction parseAssemblyOutput(const SourceFile &File,
                                          StringRef Output) {
  CodeByFunction Code;
  StringRef Function;
  while (!Output.empty()) {
    StringRef Line = takeLine(Output);
    Line = Line.substr(0, findAssemblyComment(Line)).trim();
    if (StringRef Label = Line;
        Label.consume_back(":") &&
        (File.findFunction(Label) ||
         (Label.consume_front("_") && File.findFunction(Label))))
      Function = Label;
    if (!Line.empty() && !Line.starts_with(".file\t\""))
      Code[Function].push_back({Line, Line.str()});
  }
  return Code;
}

static std::vector<CodeDifference> compareFunctions(CodeByFunction OldCode,
                                                    CodeByFunction NewCode) {
  for (const auto &Function : NewCode)
    OldCode.try_emplace(Function.first);
  std::vector<CodeDifference> Differences;
  for (const auto &[Name, OldLines] : OldCode) {
    const std::vector<CodeLine> &NewLines = NewCode[Name];
    auto [OldIt, NewIt] = std::mismatch(
        OldLines.begin(), OldLines.end(), NewLines.begin(), NewLines.end(),
        [](const CodeLine &LHS, const CodeLine &RHS) {
          return LHS.NormalizedText == RHS.NormalizedText;
        });
    auto FormatLine = [](auto It, auto End) {
      StringRef Remaining = It == End ? "" : It->RawText;
      return collapseBlanks(takeLine(Remaining).trim());
    };
    if (OldIt != OldLines.end() || NewIt != NewLines.end())
      Differences.push_back({Name.str(), FormatLine(OldIt, OldLines.end()),
                             FormatLine(NewIt, NewLines.end())});
  }
  return Differences;
}

std::vector<CodeDifference> compareCode(const SourceFile &File,
                                        StringRef OldOutput,
                                        StringRef NewOutput,
                                        bool CompareLiveIns) {
  if (OldOutput == NewOutput)
    return {};
  if (!containsMachineFunction(OldOutput))
    return compareFunctions(parseAssemblyOutput(File, OldOutput),
                            parseAssemblyOutput(File, NewOutput));
  const SourceFile::Ptr OldFile = SourceFile::parse("", OldOutput);
  const SourceFile::Ptr NewFile = OldFile->replaceText(NewOutput);
  return compareFunctions(parseMIROutput(*OldFile, CompareLiveIns),
                          parseMIROutput(*NewFile, CompareLiveIns));
}

} // namespace mirls
