#include "mirlib/backend/Names.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/LoadedModule.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

using namespace llvm;

namespace mirls {

static void addTargetNames(NameList &Names, NameKind Kind,
                           const TargetSubtargetInfo &Subtarget) {
  const TargetRegisterInfo &Registers = *Subtarget.getRegisterInfo();
  auto AddLowerCase = [&](StringRef Name) { Names.push_back(Name.lower()); };
  switch (Kind) {
  case NameKind::Opcode:
    for (unsigned I : seq(Subtarget.getInstrInfo()->getNumOpcodes()))
      Names.push_back(Subtarget.getInstrInfo()->getName(I).str());
    break;
  case NameKind::PhysicalRegister:
    AddLowerCase("noreg");
    for (unsigned I : seq(1U, Registers.getNumRegs()))
      AddLowerCase(Registers.getName(I));
    break;
  case NameKind::RegisterClass:
    for (const TargetRegisterClass *Class :
         compat::getRegisterClasses(Registers))
      AddLowerCase(Registers.getRegClassName(Class));
    break;
  case NameKind::RegisterClassNumber:
    for (const TargetRegisterClass *Class :
         compat::getRegisterClasses(Registers))
      AddLowerCase(
          formatv("{0}={1}", Registers.getRegClassName(Class), Class->getID())
              .str());
    break;
  case NameKind::RegisterBank:
    if (const RegisterBankInfo *Banks = Subtarget.getRegBankInfo())
      for (unsigned I : seq(Banks->getNumRegBanks()))
        AddLowerCase(Banks->getRegBank(I).getName());
    break;
  case NameKind::SubRegisterIndex:
    for (unsigned I : seq(1U, Registers.getNumSubRegIndices()))
      Names.emplace_back(Registers.getSubRegIndexName(I));
    break;
  case NameKind::CPU:
    for (const SubtargetSubTypeKV &CPU :
         Subtarget.getAllProcessorDescriptions())
      Names.emplace_back(compat::getKey(CPU));
    break;
  default:
    for (const SubtargetFeatureKV &Feature :
         Subtarget.getAllProcessorFeatures())
      Names.emplace_back(compat::getKey(Feature));
  }
}

static void addPassNames(NameList &Names) {
  struct PassCollector : PassRegistrationListener {
    NameList &Names;
    explicit PassCollector(NameList &Names) : Names(Names) {}
    void passEnumerate(const PassInfo *Info) override {
      Names.push_back(Info->getPassArgument().str());
    }
  };
  PassCollector(Names).enumeratePasses();
}

/// \p TripleName is Configuration::getTriple(), which may be the value of
/// -march.
static LlcFlags getTargetFlags(StringRef TripleName) {
  const bool IsTriple = Triple(TripleName).getArch() != Triple::UnknownArch;
  return {{{IsTriple ? "mtriple" : "march", TripleName.str()}}};
}

static NameList listNames(NameKind Kind, StringRef TripleName) {
  NameList Names;
  switch (Kind) {
  case NameKind::Architecture:
    for (const Target &TheTarget : TargetRegistry::targets())
      Names.emplace_back(TheTarget.getName());
    break;
  case NameKind::Intrinsic:
    for (unsigned I : seq<unsigned>(1, Intrinsic::num_intrinsics))
      Names.push_back(Intrinsic::getBaseName(I).str());
    break;
  case NameKind::Pass:
    addPassNames(Names);
    break;
  case NameKind::Flag:
  case NameKind::FlagSyntax:
    for (const compat::OptionInfo &Option : compat::listOptions())
      Names.push_back(
          Option.Name +
          (Kind == NameKind::FlagSyntax && Option.RequiresValue ? "=" : ""));
    break;
  default:
    const std::string Stub = "name: stub\nfailedISel: true\nbody: |\n  bb.0:\n";
    LoadedModule Input(getTargetFlags(TripleName), Stub);
    for (const MachineFunction *MF : Input.parseFunctions())
      addTargetNames(Names, Kind, MF->getSubtarget());
  }
  return Names;
}

static Message runNames(const Message &Request, JobContext &) {
  NameList Names = listNames(Request.Data.get<NameKind>(), Request.Text);
  if (!is_sorted(Names))
    sort(Names);
  return {nullptr, join(Names, "\n")};
}

std::shared_ptr<const NameList> EmbeddedBackend::getNames(NameKind Kind,
                                                          StringRef Triple) {
  // All triples of an architecture share their tables.
  StringRef Architecture =
      Kind >= NameKind::Architecture ? "" : Triple.split('-').first;
  if (Triple == "x86-64")
    Architecture = "x86_64";
  const std::string Key = formatv("{0} {1}", int(Kind), Architecture);
  {
    std::lock_guard Lock(NamesMutex);
    if (auto Cached = NameCache.lookup(Key))
      return Cached;
  }

  WorkerOutcome Outcome = Pool->run(
      {.Handler = runNames,
       .Data = Kind,
       .Text = Architecture,
       .SharingKey = Kind >= NameKind::Architecture
                         ? TargetIndependentKey
                         : getLoadSharingKey(getTargetFlags(Architecture))});
  auto Names = std::make_shared<NameList>();
  if (Outcome.Failure)
    return Names;
  for (StringRef Name : split(Outcome.Reports.back().Text, '\n'))
    if (!Name.empty())
      Names->push_back(Name.str());
  // Does not cache an empty list, which an incomplete triple produces during
  // typing.
  std::lock_guard Lock(NamesMutex);
  if (!Names->empty())
    NameCache[Key] = Names;
  return Names;
}

} // namespace mirls
