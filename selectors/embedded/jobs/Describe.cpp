#include "mirlib/backend/Describe.h"
#include "mirlib/support/Limits.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/LoadedModule.h"
#include "selectors/embedded/describe/Tables.h"
#include "selectors/embedded/jobs/TableGen.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/TargetParser/ARMTargetParser.h"

using namespace llvm;

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DescribeJob, Query, Flags, OpcodeNames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OperandDescription, Kind, IsDef,
                                   IsEarlyClobber, IsPredicate, IsOptionalDef,
                                   Class, TypeIndex, TiedOperandIndex,
                                   AlwaysPredicateValue)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpcodeDescription, Name, Mnemonic, Operands,
                                   ImplicitDefs, ImplicitUses, Properties, Size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegisterDescription, Name, DwarfNumber,
                                   IsConstant, IsArtificial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClassDescription, Name, SizeInBits,
                                   IsAllocatable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BankDescription, Name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SubRegisterIndexDescription, Name, Offset,
                                   Size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MaskDescription, Name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeyDescription, Path, Kind, IsList,
                                   IsRequired, Choices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetDescription, BackendName, Registers,
                                   Classes, Banks, SubRegisterIndices, Masks,
                                   OperandFlags, MemoryFlags, IntegerPredicates,
                                   FloatPredicates, Keys, Features)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DescribeResult, Target, Opcodes, Passes,
                                   NewPMPasses, Flags, Architectures,
                                   TripleComponents, FeatureStates)

/// These lists contain millions of numbers for AMDGPU, so they are sent as
/// Message::Text: each list's size, followed by its bytes.
static std::vector<IndexList *> collectIndexLists(TargetDescription &Target) {
  std::vector<IndexList *> Lists;
  for (RegisterDescription &R : Target.Registers)
    append_values(Lists, &R.Units, &R.SubRegisters, &R.SubRegisterIndices);
  for (ClassDescription &C : Target.Classes)
    append_values(Lists, &C.Members, &C.SubClasses, &C.SubRegisterIndices);
  for (BankDescription &Bank : Target.Banks)
    Lists.push_back(&Bank.Classes);
  for (MaskDescription &Mask : Target.Masks)
    Lists.push_back(&Mask.PreservedRegisters);
  return Lists;
}

static std::string packLists(TargetDescription &Target) {
  std::string Bytes;
  for (const IndexList *List : collectIndexLists(Target)) {
    const size_t Size = List->size() * sizeof(uint32_t);
    Bytes.append(reinterpret_cast<const char *>(&Size), sizeof(Size));
    Bytes.append(reinterpret_cast<const char *>(List->data()), Size);
  }
  return Bytes;
}

static void unpackLists(StringRef Bytes, TargetDescription &Target) {
  auto ReadBytes = [&](void *Out, size_t Size) {
    llvm::copy(Bytes.take_front(Size), static_cast<char *>(Out));
    Bytes = Bytes.substr(Size);
  };
  for (IndexList *List : collectIndexLists(Target)) {
    size_t Size = 0;
    ReadBytes(&Size, sizeof(Size));
    List->resize(std::min(Size, Bytes.size()) / sizeof(uint32_t));
    ReadBytes(List->data(), List->size() * sizeof(uint32_t));
  }
}

static void addTriples(DescribeResult &Result) {
  auto AddArchitecture = [&](std::string Name) {
    llvm::erase(Name, '-');
    std::string ErrorMessage;
    if (TargetRegistry::lookupTarget(Triple(Name), ErrorMessage))
      Result.Architectures.push_back(std::move(Name));
  };
  for (int Kind = 1; Kind <= Triple::LastArchType; ++Kind)
    AddArchitecture(Triple::getArchTypeName(Triple::ArchType(Kind)).str());
  for (const ARM::ArchNames &Version : ARM::ARMArchNames)
    if (StringRef Name = Version.Name; Name.consume_front("armv")) {
      AddArchitecture("armv" + Name.str());
      AddArchitecture("thumbv" + Name.str());
    }

  std::vector<std::string> &Parts = Result.TripleComponents;
  for (int Kind = 0; Kind <= Triple::LastVendorType; ++Kind)
    Parts.emplace_back(Triple::getVendorTypeName(Triple::VendorType(Kind)));
  for (int Kind = 1; Kind <= Triple::LastOSType; ++Kind)
    Parts.emplace_back(Triple::getOSTypeName(Triple::OSType(Kind)));
  for (int Kind = 1; Kind <= Triple::LastEnvironmentType; ++Kind)
    Parts.emplace_back(
        Triple::getEnvironmentTypeName(Triple::EnvironmentType(Kind)));
}

/// The new pass manager has no pass descriptions, but most passes have the same
/// name as a legacy pass.
static void addNewPasses(DescribeResult &Result) {
  auto AddPass = [&](const char *Name) {
    auto LegacyIt = Result.Passes.find(Name);
    Result.NewPMPasses[Name] =
        LegacyIt == Result.Passes.end() ? "" : LegacyIt->second;
  };
#define MACHINE_FUNCTION_PASS(NAME, ...) AddPass(NAME);
#define MACHINE_FUNCTION_PASS_WITH_PARAMS(NAME, ...) AddPass(NAME);
#include "llvm/Passes/MachinePassRegistry.def"
}

static DescribeResult describeCommandLine() {
  struct PassCollector : PassRegistrationListener {
    DescribeResult Result;
    void passEnumerate(const PassInfo *Info) override {
      Result.Passes[Info->getPassArgument().str()] = Info->getPassName();
    }
  } Collector;
  Collector.enumeratePasses();
  for (const compat::OptionInfo &Option : compat::listOptions())
    Collector.Result.Flags[Option.Name] = Option.Help;
  addNewPasses(Collector.Result);
  addTriples(Collector.Result);
  return std::move(Collector.Result);
}

/// Sends the description as a partial result, and then returns the registers'
/// assembly names, because some targets crash when these are queried.
static Message runDescribe(const Message &Request, JobContext &Context) {
  const auto Job = Request.Data.get<DescribeJob>();
  if (Job.Query == DescribeJob::CommandLine)
    return {describeCommandLine(), ""};

  const std::string Stub = "name: stub\nfailedISel: true\nbody: |\n  bb.0:\n";
  LoadedModule Input(Job.Flags, Stub);
  const std::vector<MachineFunction *> Functions = Input.parseFunctions();
  if (Functions.empty())
    return {DescribeResult(), ""};
  MachineFunction &MF = *Functions.front();
  if (Job.Query == DescribeJob::Opcodes)
    return {DescribeResult{.Opcodes = describeOpcodes(Job.OpcodeNames, MF)},
            ""};
  if (Job.Query == DescribeJob::FeatureStates)
    return {DescribeResult{.FeatureStates = getFeatureStates(MF)}, ""};
  DescribeResult Result{describeTarget(MF)};
  Context.sendPartialResult(Result, packLists(Result.Target));
  return {getRegisterAssemblyNames(MF), ""};
}

static DescribeResult readDescribeResult(WorkerOutcome Outcome) {
  if (Outcome.Reports.empty())
    return {.Failure = std::move(Outcome.Failure)};
  auto Result = Outcome.Reports.front().Data.get<DescribeResult>();
  unpackLists(Outcome.Reports.front().Text, Result.Target);
  if (Outcome.Reports.size() > 1)
    for (auto [Register, Name] :
         zip(Result.Target.Registers, Outcome.Reports.back().Data))
      Name.get_to(Register.AssemblyName);
  return Result;
}

DescribeResult EmbeddedBackend::runDescribeJob(const DescribeJob &Job) {
  if (Job.Query == DescribeJob::LlcPath)
    return {};
  if (Job.Query == DescribeJob::TableGen)
    return runTableGenJob(*Pool, *Job.TableGenInput);
  return Pool->run({runDescribe, Job, "", limits::getLoadTimeout(0),
                    Job.Query == DescribeJob::CommandLine
                        ? TargetIndependentKey
                        : getLoadSharingKey(Job.Flags)},
                   readDescribeResult);
}

} // namespace mirls
