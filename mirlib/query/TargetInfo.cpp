#include "mirlib/query/TargetInfo.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/query/BackendCache.h"
#include "mirlib/query/Checkout.h"
#include "mirlib/query/MergeTables.h"

namespace mirls {

template <typename T>
static const T *findByName(const std::vector<T> &Entries, StringRef Name) {
  auto It = llvm::find_if(Entries,
                          [&](const T &Entry) { return Entry.Name == Name; });
  return It == Entries.end() ? nullptr : &*It;
}

TargetTables::TargetTables(TargetDescription Description)
    : TargetDescription(std::move(Description)) {
  for (const RegisterDescription &Register : Registers)
    RegistersByName[Register.Name] = getRegisterIndex(Register);
  for (const RegisterDescription &Register : Registers)
    TupleFlags.push_back(
        findRegister(StringRef(Register.Name).rsplit('_').second));
}

const RegisterDescription *TargetTables::findRegister(StringRef Name) const {
  auto It = RegistersByName.find(Name);
  return It == RegistersByName.end() ? nullptr : &Registers[It->second];
}

const ClassDescription *TargetTables::findClass(StringRef Name) const {
  return findByName(Classes, Name);
}

const BankDescription *TargetTables::findBank(StringRef Name) const {
  return findByName(Banks, Name);
}

const SubRegisterIndexDescription *
TargetTables::findSubRegisterIndex(StringRef Name) const {
  return findByName(SubRegisterIndices, Name);
}

const MaskDescription *TargetTables::findMask(StringRef Name) const {
  return findByName(Masks, Name);
}

const KeyDescription *TargetTables::findKey(StringRef Path) const {
  auto It = llvm::find_if(
      Keys, [&](const KeyDescription &Key) { return Key.Path == Path; });
  return It == Keys.end() ? nullptr : &*It;
}

/// Filled on demand, because some targets have tens of thousands of opcodes.
/// Pointers to entries remain valid.
struct TargetInfo::OpcodeCache {
  mutable std::unique_ptr<std::mutex> Mutex = std::make_unique<std::mutex>();
  mutable llvm::StringMap<OpcodeDescription> Descriptions;
};

/// Returns the value cached for \p Key, or runs \p Job and converts its result.
/// The result is cached if the job succeeded or crashed.
template <typename T, typename ConvertFn>
static std::shared_ptr<const T>
getOrRunDescribeJob(const AnalysisContext &Ctx, CacheKey Key,
                    const DescribeJob &Job, ConvertFn ConvertResult) {
  const BackendCache Cache(*Ctx.LLVM);
  if (auto Cached = Cache.find<T>(Key))
    return Cached;
  DescribeResult Result = Ctx.LLVM->runDescribeJob(Job);
  if (Result.Failure && Result.Failure->Kind != JobFailure::Crash)
    return std::make_shared<const T>(ConvertResult(std::move(Result)));
  return Cache.store(Key, ConvertResult(std::move(Result)));
}

TargetInfo::TargetInfo(const SourceFile &File, const AnalysisContext &Ctx)
    : Ctx(Ctx), FilePath(File.getPath()) {
  if (std::optional<Configuration> Config = llvm::expectedToOptional(
          getFirstConfiguration(File, Ctx.UserOverrides))) {
    Triple = Config->getTriple(File);
    if (File.getIRSection() && !(*File.getIRSection())->getIR().Triple.empty())
      Flags.setFlag("mtriple", (*File.getIRSection())->getIR().Triple.str());
    for (const LlcFlags::Flag &Flag : Config->Flags.Entries)
      if (Flag.Name == "mattr")
        Flags.Entries.push_back(Flag);
      else if (isLlcFlagInClass(Flag.Name,
                                LlcFlagClass::SelectsArchitectureOrCPU))
        Flags.setFlag(Flag.Name, Flag.Value);
  }
  Opcodes = BackendCache(*Ctx.LLVM).get<OpcodeCache>(
      CacheKey(Flags), [] { return OpcodeCache(); });
}

const TargetTables &TargetInfo::getEmbeddedTables() const {
  if (!EmbeddedTables && Triple.empty())
    EmbeddedTables = std::make_shared<const TargetTables>(TargetDescription());
  if (EmbeddedTables)
    return *EmbeddedTables;
  // Unlike operand register classes, these tables are the same for every CPU.
  LlcFlags ArchFlags;
  if (Flags.hasFlag("march"))
    ArchFlags.setFlag("march", Flags.getValue("march").str());
  else
    ArchFlags.setFlag("mtriple", StringRef(Triple).split('-').first.str());
  EmbeddedTables = getOrRunDescribeJob<TargetTables>(
      Ctx, CacheKey(ArchFlags), {DescribeJob::Target, ArchFlags},
      [](DescribeResult Result) {
        return TargetTables(std::move(Result.Target));
      });
  return *EmbeddedTables;
}

TableGenTarget TargetInfo::findTableGenTarget(
    ArrayRef<std::string> WorkspaceDirectories) const {
  TableGenTarget Target{findCheckout(FilePath, Ctx, WorkspaceDirectories)};
  if (!Target.Checkout.empty() && !Triple.empty())
    Target.MainPath = findMainTableGenFile(Target.Checkout, Triple,
                                           getEmbeddedTables().BackendName);
  return Target;
}

const TableGenFacts &TargetInfo::getCheckoutFacts() const {
  if (!Facts)
    Facts = std::make_shared<const TableGenFacts>(
        !hasExternalLlc(Ctx) ? findCachedTableGenFacts(findTableGenTarget())
                             : getTableGenFacts(findTableGenTarget(), Ctx));
  return *Facts;
}

const TableGenRecords *TargetInfo::getCheckoutRecords() const {
  return !hasExternalLlc(Ctx) ? nullptr : getCheckoutFacts().Records.get();
}

StringRef TargetInfo::getCheckoutError() const {
  return !hasExternalLlc(Ctx) ? StringRef() : getCheckoutFacts().ErrorMessage;
}

const TargetTables &TargetInfo::getTables() const {
  const TableGenRecords *Records = getCheckoutRecords();
  if (!Records)
    return getEmbeddedTables();
  if (!Tables)
    Tables = Records->getCache().getOrCompute<TargetTables>(
        CacheKey(StringRef(Triple).split('-').first), [&] {
          TargetDescription Description = getEmbeddedTables();
          mergeTargetRecords(Description, *Records);
          return TargetTables(std::move(Description));
        });
  return *Tables;
}

const DescribeResult &TargetInfo::getCommandLineInfo() const {
  if (!CommandLine)
    CommandLine = getOrRunDescribeJob<DescribeResult>(
        Ctx, CacheKey(), {DescribeJob::CommandLine},
        [](DescribeResult Result) { return Result; });
  return *CommandLine;
}

const NameList &TargetInfo::getNames(NameKind Kind) const {
  std::shared_ptr<const NameList> &Cached = Names[Kind];
  if (Cached)
    return *Cached;
  const bool DependsOnTarget = Kind < NameKind::Architecture;
  Cached = Triple.empty() && DependsOnTarget
               ? std::make_shared<const NameList>()
               : Ctx.LLVM->getNames(Kind, Triple);
  if (const auto *Records = DependsOnTarget ? getCheckoutRecords() : nullptr)
    Cached = mergeNameRecords(Kind, Cached, *Records);
  return *Cached;
}

std::vector<std::string>
TargetInfo::findUncachedOpcodes(ArrayRef<StringRef> OpcodeNames) const {
  std::vector<std::string> UncachedNames;
  std::lock_guard Lock(*Opcodes->Mutex);
  for (StringRef Name : OpcodeNames)
    if (!Triple.empty() && !Opcodes->Descriptions.contains(Name))
      UncachedNames.push_back(Name.str());
  return UncachedNames;
}

void TargetInfo::fetchOpcodes(ArrayRef<StringRef> OpcodeNames) const {
  std::vector<std::string> UncachedNames = findUncachedOpcodes(OpcodeNames);
  // Do not run a job for an unknown or incomplete opcode name.
  if (UncachedNames.empty())
    return;
  const auto EmbeddedNames = Ctx.LLVM->getNames(NameKind::Opcode, Triple);
  llvm::erase_if(UncachedNames, [&](const std::string &Name) {
    return !llvm::binary_search(*EmbeddedNames, Name);
  });
  if (UncachedNames.empty())
    return;
  DescribeResult Result = Ctx.LLVM->runDescribeJob(
      {DescribeJob::Opcodes, Flags, std::move(UncachedNames)});
  std::lock_guard Lock(*Opcodes->Mutex);
  for (OpcodeDescription &Opcode : Result.Opcodes)
    Opcodes->Descriptions.try_emplace(std::string(Opcode.Name),
                                      std::move(Opcode));
}

const OpcodeDescription *TargetInfo::findEmbeddedOpcode(StringRef Name) const {
  fetchOpcodes(Name);
  std::lock_guard Lock(*Opcodes->Mutex);
  auto It = Opcodes->Descriptions.find(Name);
  return It == Opcodes->Descriptions.end() ? nullptr : &It->second;
}

const OpcodeDescription *TargetInfo::findOpcode(StringRef Name) const {
  if (auto It = MergedOpcodes.find(Name); It != MergedOpcodes.end())
    return &It->second;
  const OpcodeDescription *Embedded = findEmbeddedOpcode(Name);
  const TableGenRecords *Records = getCheckoutFacts().Records.get();
  const TableGenOpcode *Record = Records ? Records->findOpcode(Name) : nullptr;
  if (!getCheckoutRecords())
    return Embedded && Record
               ? &(MergedOpcodes[Name] =
                       addOperandNames(*Embedded, *Record, *Records))
               : Embedded;
  if (!Record)
    return Records->isComplete() ? nullptr : Embedded;
  return &(MergedOpcodes[Name] =
               mergeOpcodeRecord(*Record, *Records, Embedded));
}

static std::vector<StringRef> getControlFlowOpcodes(const Body &FunctionBody) {
  std::vector<StringRef> Opcodes;
  for (const Instruction *I : ControlFlow::getBarrierCandidates(FunctionBody))
    Opcodes.push_back(I->Opcode);
  return Opcodes;
}

bool TargetInfo::isControlFlowCached(const Body &FunctionBody) const {
  // With an external llc, the .td files may have to be parsed again.
  return !hasExternalLlc(Ctx) &&
         findUncachedOpcodes(getControlFlowOpcodes(FunctionBody)).empty();
}

ControlFlow TargetInfo::computeControlFlow(const Body &FunctionBody) const {
  fetchOpcodes(getControlFlowOpcodes(FunctionBody));
  return {FunctionBody, [&](const Instruction &I) {
            const OpcodeDescription *Description =
                getCheckoutRecords() ? findOpcode(I.Opcode)
                                     : findEmbeddedOpcode(I.Opcode);
            return Description && Description->hasProperty("isBarrier");
          }};
}

} // namespace mirls
