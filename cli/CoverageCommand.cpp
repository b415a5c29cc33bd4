#include "cli/Batch.h"
#include "cli/report/Json.h"
#include "mirlib/support/Spelling.h"
#include "mirlib/test/Coverage.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

enum class CoverageFormat { Text, Json };

class CoverageCommand : public Command {
public:
  CoverageCommand()
      : Command("coverage",
                "List the tests in which each pass creates or consumes an "
                "opcode",
                "examples --opcode MOVi64imm") {}

  ExitStatus run() override;

private:
  ExitStatus printEntries(const CoverageTable &Table) const;
  void printUnreachedPseudos(const CoverageTable &Table) const;

  cl::list<std::string> Paths{cl::Positional, cl::sub(Sub), cl::OneOrMore,
                              cl::desc("PATH...")};
  cl::opt<std::string> Opcode{"opcode", cl::sub(Sub), cl::value_desc("name"),
                              cl::desc("List the tests of this opcode")};
  cl::opt<bool> ListsUnreached{
      "unreached", cl::sub(Sub),
      cl::desc("List the target's pseudos that no test consumes")};
  cl::opt<std::string> Pass{"pass", cl::sub(Sub), cl::value_desc("name"),
                            cl::desc("Count only this pass")};
  cl::opt<CoverageFormat> OutputFormat{
      "format", cl::sub(Sub), cl::desc("Output format"),
      cl::values(
          clEnumValN(CoverageFormat::Text, "text", "Human-readable text"),
          clEnumValN(CoverageFormat::Json, "json", "Machine-readable JSON"))};
  AnalysisOptions Options{Sub};
};

} // namespace

static std::string formatCoverageLine(StringRef Verb, StringRef Pass,
                                      ArrayRef<std::string> Tests,
                                      bool ListsTests) {
  if (Tests.empty())
    return "";
  std::string Text = formatv("  {0} by {1} in {2}\n", Verb, Pass,
                             formatCount(Tests.size(), "test"));
  if (ListsTests)
    for (const std::string &Test : Tests)
      Text += "    " + Test + "\n";
  return Text;
}

ExitStatus CoverageCommand::printEntries(const CoverageTable &Table) const {
  std::vector<nlohmann::ordered_json> JsonEntries;
  std::string Text;
  StringRef PreviousOpcode;
  for (const auto &[Key, Tests] : Table.getEntries()) {
    const auto &[EntryOpcode, EntryPass] = Key;
    if ((!Opcode.empty() && EntryOpcode != Opcode) ||
        (!Pass.empty() && EntryPass != Pass))
      continue;
    JsonEntries.push_back({{"opcode", EntryOpcode},
                           {"pass", EntryPass},
                           {"created", Tests.CreatingTests},
                           {"consumed", Tests.ConsumingTests}});
    if (std::exchange(PreviousOpcode, EntryOpcode) != EntryOpcode)
      Text += EntryOpcode + "\n";
    Text += formatCoverageLine("created", EntryPass, Tests.CreatingTests,
                               !Opcode.empty());
    Text += formatCoverageLine("consumed", EntryPass, Tests.ConsumingTests,
                               !Opcode.empty());
  }
  printData(OutputFormat == CoverageFormat::Json ? formatJsonArray(JsonEntries)
                                                 : Text);
  if (!JsonEntries.empty())
    return ExitSuccess;
  return reportNoMatch(formatv("no test makes {0} create or consume {1}",
                               Pass.empty() ? "a pass" : Pass.c_str(),
                               Opcode.empty() ? "an opcode" : Opcode.c_str()));
}

void CoverageCommand::printUnreachedPseudos(const CoverageTable &Table) const {
  std::vector<nlohmann::ordered_json> JsonEntries;
  std::string Text;
  for (const auto &[Target, Opcodes, PseudoCount] :
       Table.findUnreachedPseudos(Pass)) {
    Text += formatv("{0}: no test consumes {1} of {2}\n", Target,
                    Opcodes.size(), formatCount(PseudoCount, "pseudo"));
    for (const std::string &Name : Opcodes) {
      JsonEntries.push_back({{"opcode", Name}, {"target", Target}});
      Text += "  " + Name + "\n";
    }
  }
  printData(OutputFormat == CoverageFormat::Json ? formatJsonArray(JsonEntries)
                                                 : Text);
}

ExitStatus CoverageCommand::run() {
  if (ListsUnreached && !Opcode.empty())
    return reportError("specify either --opcode NAME or --unreached");
  llvm::Expected<Batch> Inputs = startBatch(Options, Paths, TestExtensions);
  if (!Inputs)
    return reportError(Inputs.takeError());

  std::vector<TestCoverage> Results(Inputs->Files.size());
  const ExitStatus Status = forEachFile(
      Inputs->Files, Inputs->Ctx, [&](size_t I, const SourceFile::Ptr &File) {
        return measureTestCoverage(*File, Inputs->Ctx).moveInto(Results[I]);
      });
  CoverageTable Table(Inputs->Ctx);
  for (const auto &[Path, Coverage] : llvm::zip_equal(Inputs->Files, Results)) {
    if (Coverage.SkipReason)
      printNotes(Path, "not counted: " + *Coverage.SkipReason);
    Table.addTest(Path, Coverage);
  }
  if (llvm::all_of(Results, [](const TestCoverage &Coverage) {
        return Coverage.ChangesByArchitecture.empty();
      }))
    return reportError("no test ran llc");

  if (ListsUnreached) {
    printUnreachedPseudos(Table);
    return Status;
  }
  const auto Entry = Table.getEntries().lower_bound({Opcode, ""});
  const bool HasEntry =
      Entry != Table.getEntries().end() && Entry->first.first == Opcode;
  if (!Opcode.empty() && !HasEntry)
    if (const NameList Names = Table.getOpcodeNames();
        !llvm::binary_search(Names, Opcode.getValue()))
      return reportError(formatv("the tests' targets have no opcode '{0}'{1}",
                                 Opcode.getValue(),
                                 formatSpellingHint(Opcode, Names)));
  return std::max(Status, printEntries(Table));
}

Command &createCoverageCommand() { return *new CoverageCommand; }

} // namespace mirls
