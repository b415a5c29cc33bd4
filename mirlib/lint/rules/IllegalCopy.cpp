#include "mirlib/backend/Llc.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/lint/FileContext.h"
#include "mirlib/query/BackendCache.h"
#include "mirlib/source/Excerpt.h"
#include "llvm/ADT/SmallSet.h"
#include <deque>
#include <ranges>

namespace mirls::rules {

namespace {
struct CopyLowering {
  /// How the lowering fails; empty if it succeeds.
  std::string Failure;
};

struct CrossClassCopy {
  const Section *Function;
  const Instruction *Instr;
  std::vector<std::string> Aliases;
  CacheKey Key;
};
} // namespace

/// Returns a file with the IR of the functions of \p Copies, which selects
/// their subtargets, and bodies that have only those copies.
static std::string createCopyInput(const SourceFile &File,
                                   ArrayRef<CrossClassCopy> Copies) {
  std::deque<Document> Replacements;
  std::vector<Excerpt::InputFunction> Functions;
  auto HaveSameFunction = [](const auto &A, const auto &B) {
    return A.Function == B.Function;
  };
  for (auto Group : Copies | std::views::chunk_by(HaveSameFunction)) {
    const Section *Function = Group.front().Function;
    std::string LiveIns, Body;
    for (const CrossClassCopy &Copy : Group) {
      const StringRef Source = Copy.Instr->Operands[1].getReg();
      LiveIns += formatv("    liveins: {0}\n", Source);
      Body += formatv("    {0} = COPY {1}\n", Copy.Instr->Operands[0].getReg(),
                      Source);
    }
    Functions.push_back(
        {Function, &Replacements.emplace_back(formatv(
                       "---\nname: {0}\ntracksRegLiveness: true\nbody: |\n  "
                       "bb.0:\n{1}{2}...\n",
                       (*Function)->getYaml().findChild("name")->RawValue,
                       LiveIns, Body))});
  }
  const Section *IR = File.getIRSection();
  return Excerpt(File, IR ? IR->Doc.get() : nullptr, Functions,
                 Excerpt::VerifyDuringParsing)
      .getText();
}

/// Returns std::nullopt if the result says nothing about each of \p Copies.
static std::optional<CopyLowering>
lowerCopies(const RunContext &C, ArrayRef<CrossClassCopy> Copies) {
  const std::shared_ptr<const NameList> Passes =
      C.Ctx.LLVM->getNames(NameKind::Pass);
  const auto Pass = llvm::find_if(*Passes, [](StringRef Name) {
    return hasPassRole(Name, PassRole::CopyLowering);
  });
  if (Pass == Passes->end())
    return std::nullopt;
  LlcJob Job{C.Config.Flags.getLoadFlags(), "copy.mir",
             createCopyInput(C.File, Copies)};
  Job.Flags.setFlag("verify-machineinstrs");
  Job.Flags.setFlag("run-pass", *Pass);
  const LlcResult Result = C.Ctx.LLVM->runLlcJob(Job);
  if (Result.isSuccess())
    return CopyLowering();
  if (Copies.size() > 1 ||
      (Result.Failure && (Result.Failure->Kind == JobFailure::Unavailable ||
                          Result.Failure->Kind == JobFailure::Timeout)))
    return std::nullopt;
  Job.Flags.setFlag("run-pass", "none");
  if (!C.Ctx.LLVM->runLlcJob(Job).isSuccess())
    return CopyLowering();
  return CopyLowering{*Pass +
                      (StringRef(Result.Stderr).contains("Bad machine code")
                           ? " turns it into an invalid instruction"
                           : " fails on it")};
}

/// Caches the lowering of each of \p Copies. Most are legal, so one job tries
/// them all first.
static void cacheLowerings(const RunContext &C, const BackendCache &Cache,
                           std::vector<CrossClassCopy> Copies) {
  llvm::SmallSet<uint64_t, 8> SeenKeys;
  llvm::erase_if(Copies, [&](const CrossClassCopy &Copy) {
    return !SeenKeys.insert(Copy.Key.getHash()).second ||
           Cache.find<CopyLowering>(Copy.Key);
  });
  const std::optional<CopyLowering> CommonResult =
      Copies.size() > 1 ? lowerCopies(C, Copies) : std::nullopt;
  for (const CrossClassCopy &Copy : Copies) {
    if (C.Ctx.isCancelled())
      return;
    if (auto Result = CommonResult ? CommonResult : lowerCopies(C, Copy))
      Cache.store(Copy.Key, std::move(*Result));
  }
}

static void checkIllegalCopy(RunContext &C) {
  const std::string Triple = C.Config.getTriple(C.File);
  std::vector<CrossClassCopy> Copies;
  C.forEachInstrWarning(InstrWarning::CrossClassCopy,
                        [&](const Section &Function, const Instruction &I,
                            const InstrWarning &Warning) {
                          if (I.Operands.size() >= 2)
                            Copies.push_back(
                                {&Function, &I, Warning.Replacements,
                                 CacheKey(Triple, Warning.Detail)});
                        });
  if (Copies.empty())
    return;
  const BackendCache Cache(*C.Ctx.LLVM);
  cacheLowerings(C, Cache, Copies);
  for (const auto &[Function, I, Aliases, Key] : Copies) {
    const auto Lowering = Cache.find<CopyLowering>(Key);
    if (!Lowering || Lowering->Failure.empty())
      continue;
    DiagnosticBuilder Builder =
        C.reportDiagnostic(Function->getRange(I->Opcode),
                           formatv("the target cannot copy {0} to {1}: {2}",
                                   I->Operands[1].getReg(),
                                   I->Operands[0].getReg(), Lowering->Failure));
    for (auto [Op, Alias] : llvm::zip(I->Operands, Aliases))
      if (!Alias.empty())
        Builder.addFix("Change " + Op.getReg() + " to " + Alias,
                       {{Function->getRange(Op.getReg()), Alias}},
                       /*IsSafe=*/false);
  }
}

extern const Rule IllegalCopy = {
    .Name = "illegal-copy",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "The target cannot lower a `COPY` between these physical "
               "registers, so llc would crash or emit a wrong instruction.",
    .Details = "If the registers share no class, mirls has llc lower the copy "
               "alone. The editor offers a sub-register or super-register that "
               "matches the other operand.",
    .Example = "liveins: $w1\n"
               "$x8 = COPY $w1\n",
    .CheckRun = checkIllegalCopy};

} // namespace mirls::rules
