#include "mirlib/test/Coverage.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/test/LitFeatures.h"
#include "mirlib/test/TestRunner.h"
#include "llvm/ADT/StringSet.h"
#include <mutex>

namespace mirls {

llvm::Expected<TestCoverage> measureTestCoverage(const SourceFile &File,
                                                 const AnalysisContext &Ctx) {
  std::shared_ptr<const LitFeatures> Features;
  if (llvm::Error Err = getLitFeatures(*Ctx.LLVM).moveInto(Features))
    return Err;
  TestCoverage Coverage;
  std::mutex Mutex;
  auto RunLlc = [&](const LlcCommand &, LlcJob Job) {
    Job.RecordsOpcodeChanges = true;
    Job.MergeStderr = false;
    LlcResult Result = Ctx.LLVM->runLlcJob(Job);
    std::string Triple = Job.Flags.hasFlag("march")
                             ? Job.Flags.getValue("march").str()
                             : Configuration{Job.Flags}.getTriple(File);
    if (Triple.empty())
      Triple = Features->DefaultTriple;
    const std::lock_guard Lock(Mutex);
    Coverage.ChangesByArchitecture[StringRef(Triple).split('-').first.str()]
        .merge(Result.OpcodeChanges);
    return Result;
  };
  llvm::Expected<TestResult> Result = runTest(
      File, Ctx, {.KeepGoing = true, .SkipChecks = true, .RunLlc = RunLlc});
  if (!Result)
    return Result.takeError();
  if (Result->Outcome == Verdict::Timeout ||
      (Coverage.ChangesByArchitecture.empty() &&
       Result->Outcome != Verdict::Pass))
    Coverage.SkipReason = Result->Reason;
  return Coverage;
}

static bool isPseudoOpcode(const TargetInfo &Target, StringRef Opcode) {
  const OpcodeDescription *Description = Target.findOpcode(Opcode);
  return Description && Description->hasProperty("isPseudo");
}

void CoverageTable::addTest(const std::string &Path,
                            const TestCoverage &Coverage) {
  for (const auto &[Architecture, Changes] : Coverage.ChangesByArchitecture) {
    // The path locates the checkout.
    const SourceFile::Ptr File = SourceFile::parse(
        Path + ".ll", formatv("target triple = \"{0}\"\n", Architecture).str());
    const AnalysisContext TargetCtx{Ctx.LLVM};
    const TargetInfo Target(*File, TargetCtx);
    std::vector<StringRef> PrintedOpcodes;
    for (const OpcodeChange &Change : Changes)
      if (Change.Kind == OpcodeChange::Printed)
        PrintedOpcodes.push_back(Change.Opcode);
    Target.fetchOpcodes(PrintedOpcodes);

    const std::string &BackendName = Target.getTables().BackendName;
    TargetCoverage &Totals =
        Targets.try_emplace(BackendName, File).first->second;
    for (const auto &[Opcode, Pass, Kind] : Changes) {
      if (Kind == OpcodeChange::Printed && !isPseudoOpcode(Target, Opcode))
        continue;
      Entry &Tests = Entries[{Opcode, Pass}];
      std::vector<std::string> &Paths = Kind == OpcodeChange::Created
                                            ? Tests.CreatingTests
                                            : Tests.ConsumingTests;
      if (Paths.empty() || Paths.back() != Path)
        Paths.push_back(Path);
      if (Kind != OpcodeChange::Created)
        Totals.ConsumedOpcodes.insert({Opcode, Pass});
    }
  }
}

NameList CoverageTable::getOpcodeNames() const {
  const AnalysisContext TargetCtx{Ctx.LLVM};
  NameList Names;
  for (const auto &[Name, Totals] : Targets)
    llvm::append_range(
        Names, TargetInfo(*Totals.File, TargetCtx).getNames(NameKind::Opcode));
  llvm::sort(Names);
  return Names;
}

static bool isTargetIndependentOpcode(StringRef Opcode) {
  static const llvm::StringSet<> Names = {
#define HANDLE_TARGET_OPCODE(Name) #Name,
#include "llvm/Support/TargetOpcodes.def"
#undef HANDLE_TARGET_OPCODE
  };
  return Names.contains(Opcode);
}

std::vector<CoverageTable::UnreachedPseudos>
CoverageTable::findUnreachedPseudos(StringRef Pass) const {
  const AnalysisContext TargetCtx{Ctx.LLVM};
  std::vector<UnreachedPseudos> Results;
  for (const auto &[Name, Totals] : Targets) {
    if (Name.empty())
      continue;
    llvm::StringSet<> ReachedOpcodes;
    for (const auto &[Opcode, ConsumingPass] : Totals.ConsumedOpcodes)
      if (Pass.empty() || ConsumingPass == Pass)
        ReachedOpcodes.insert(Opcode);
    const TargetInfo Target(*Totals.File, TargetCtx);
    const NameList &Opcodes = Target.getNames(NameKind::Opcode);
    Target.fetchOpcodes(llvm::to_vector_of<StringRef>(Opcodes));
    UnreachedPseudos &Result = Results.emplace_back(Name);
    for (const std::string &Opcode : Opcodes) {
      if (isTargetIndependentOpcode(Opcode) || !isPseudoOpcode(Target, Opcode))
        continue;
      ++Result.PseudoCount;
      if (!ReachedOpcodes.contains(Opcode))
        Result.Opcodes.push_back(Opcode);
    }
  }
  return Results;
}

} // namespace mirls
