#include "mirlib/backend/Llc.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/lint/FileContext.h"
#include "mirlib/lint/Suggestions.h"
#include "mirlib/query/BackendCache.h"

namespace mirls::rules {

namespace {
struct SubtargetProbeResult {
  bool IsUnknown;
};
} // namespace

/// Runs llc to test the CPU name, because LLVM's CPU list omits aliases such as
/// apple-m1. If \p Feature is not empty, tests that instead, because llc may
/// not be built from the current .td files.
static bool isUnknownToLlc(const RunContext &C, StringRef Feature = "") {
  LlcJob Job{.InputName = "empty.ll"};
  for (StringRef Name : getLlcFlagNames(LlcFlagClass::SelectsArchitectureOrCPU))
    if (C.Config.Flags.hasFlag(Name))
      Job.Flags.addFlag(Name.str(), C.Config.Flags.getValue(Name).str());
  if (std::string Triple = C.Config.getTriple(C.File);
      Job.Flags.Entries.size() == 1 && !Triple.empty())
    Job.Flags.addFlag("mtriple", std::move(Triple));
  if (!Feature.empty())
    Job.Flags.addFlag("mattr", "+" + Feature.str());
  Job.Flags.addFlag("stop-before",
                    getPassName(PassRole::PreISelIntrinsicLowering).str());

  const BackendCache Cache(*C.Ctx.LLVM);
  const CacheKey Key(Job.Flags);
  if (auto Cached = Cache.find<SubtargetProbeResult>(Key))
    return Cached->IsUnknown;
  const LlcResult Result = C.Ctx.LLVM->runLlcJob(Job);
  const bool IsUnknown = Feature.empty() ? reportsUnknownCPU(Result.Stderr)
                                         : reportsUnknownFeature(Result.Stderr);
  if (!Result.Failure)
    Cache.store(Key, SubtargetProbeResult{IsUnknown});
  return IsUnknown;
}

/// A name that the embedded LLVM has is not worth parsing the .td files for.
static bool isEmbeddedName(const RunContext &C, NameKind Kind, StringRef Name) {
  return llvm::binary_search(
      *C.Ctx.LLVM->getNames(Kind, C.Config.getTriple(C.File)), Name);
}

static void checkCPU(RunContext &C) {
  const StringRef CPU = C.Config.Flags.getValue("mcpu");
  if (llvm::is_contained({"", "generic", "native", "help"}, CPU) ||
      CPU.contains('%') || isEmbeddedName(C, NameKind::CPU, CPU))
    return;
  const auto CPUNames = C.getNames(NameKind::CPU);
  if (!CPUNames->empty() && !llvm::binary_search(*CPUNames, CPU) &&
      isUnknownToLlc(C))
    C.reportDiagnostic(C.getFlagRange("mcpu", CPU),
                       "llc ignores the unknown CPU '" + CPU + "'")
        .suggestReplacements(C.Ctx.UserOverrides.CPU.empty()
                                 ? findClosestNames(CPU, *CPUNames)
                                 : NameList());
}

static void checkFeature(RunContext &C, StringRef Item) {
  const StringRef Sign = Item.take_front(StringRef("+-").contains(Item[0]));
  const std::string Name = Item.drop_front(Sign.size()).lower();
  if (Name == "help" || Name == "cpuhelp" || Item.contains('%') ||
      isEmbeddedName(C, NameKind::Feature, Name))
    return;
  const auto FeatureNames = C.getNames(NameKind::Feature);
  if (FeatureNames->empty() || llvm::binary_search(*FeatureNames, Name) ||
      (!C.Ctx.LLVM->hasExactTables() && !isUnknownToLlc(C, Name)))
    return;
  NameList Suggestions = findClosestNames(Name, *FeatureNames, Sign);
  // RISC-V drops the "experimental-" prefix when an extension is ratified.
  StringRef BaseName = Name;
  const std::string AlternateName = BaseName.consume_front("experimental-")
                                        ? BaseName.str()
                                        : "experimental-" + Name;
  if (llvm::binary_search(*FeatureNames, AlternateName))
    Suggestions = {Sign.str() + AlternateName};
  C.reportDiagnostic(C.getFlagRange("mattr", Item),
                     "llc ignores the unknown feature '" + Item + "'")
      .suggestReplacements(C.Ctx.UserOverrides.Features.empty() ? Suggestions
                                                                : NameList());
}

static void checkUnknownFeature(RunContext &C) {
  if (!C.Verification.SetupError.empty())
    return;
  checkCPU(C);
  for (const std::string &Item : C.Config.Flags.getListValues("mattr"))
    checkFeature(C, Item);
}

extern const Rule UnknownFeature = {
    .Name = "unknown-feature",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "The target has no such CPU or feature; llc prints a warning "
               "and ignores it.",
    .Example =
        "# RUN: llc -mtriple=aarch64 -mattr=+fullpf16 -run-pass=none -o - %s\n",
    .CheckRun = checkUnknownFeature};

} // namespace mirls::rules
