#include "mirlib/refactor/KeyDefaults.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/query/BackendCache.h"
#include "llvm/TargetParser/Triple.h"

namespace mirls {

/// One function with no table, and one with an entry in each.
constexpr llvm::StringLiteral StubFunctions = R"(---
name: bare
body: |
  bb.0:
---
name: tables
registers: [{ id: 0, class: _ }]
fixedStack: [{ id: 0, size: 1 }]
stack: [{ id: 0, size: 1 }]
constants: [{ id: 0, value: i8 0 }]
body: |
  bb.0:
)";

/// Defaults that the stubs do not reveal, because LLVM prints them even with
/// -simplify-mir or for neither stub. The values are from MIRYamlMapping.h.
constexpr struct {
  llvm::StringLiteral Table, Key, Value;
} UnprintedDefaults[] = {
    {"", "alignment", "1"},
    {"frameInfo", "maxAlignment", "0"},
    {"frameInfo", "maxAlignment", "1"},
    {"frameInfo", "maxCallFrameSize", "4294967295"},
    {"frameInfo", "savePoint", ""},
    {"frameInfo", "restorePoint", ""},
    {"liveins", "virtual-reg", ""},
    {"callSites", "fwdArgRegs", ""},
};

/// Records the entries of \p FullNode that -simplify-mir omits from \p
/// SimplifiedNode. Target-specific keys are always printed, but the stubs set
/// none, so they are defaults too.
void KeyDefaults::recordDefaults(StringRef Table, const YamlNode &FullNode,
                                 const YamlNode *SimplifiedNode) {
  for (const YamlNode &Entry : FullNode.Children) {
    const YamlNode *SimplifiedEntry =
        SimplifiedNode ? SimplifiedNode->findChild(Entry.Key) : nullptr;
    const bool IsTargetSpecific =
        Table == "machineFunctionInfo" || Entry.Key == "machineFunctionInfo";
    if (Entry.Children.empty() && (!SimplifiedEntry || IsTargetSpecific))
      Values[Table][Entry.Key] = Entry.getScalar().str();
    else if (Entry.Key.empty())
      recordDefaults(Table, Entry, SimplifiedEntry);
    else if (Table.empty())
      recordDefaults(Entry.Key, Entry, SimplifiedEntry);
  }
}

std::shared_ptr<const KeyDefaults>
KeyDefaults::getForTarget(const SourceFile &File, const Configuration &Config,
                          const AnalysisContext &Ctx) {
  const BackendCache Cache(*Ctx.LLVM);
  const std::string Triple = Config.getTriple(File);
  // ARM's dozens of sub-architectures have the same keys, but a failure may be
  // due to any part of the triple.
  const CacheKey ArchKey(
      "arch", llvm::Triple::getArchTypeName(llvm::Triple(Triple).getArch()));
  const CacheKey TripleKey("triple", Triple);
  for (const CacheKey &Key : {ArchKey, TripleKey})
    if (auto Defaults = Cache.find<KeyDefaults>(Key))
      return Defaults;

  LlcJob Job{.InputName = "stubs.mir", .Input = StubFunctions.str()};
  const bool IsArchitecture = Triple == Config.Flags.getValue("march");
  if (!Triple.empty())
    Job.Flags.addFlag(IsArchitecture ? "march" : "mtriple", Triple);
  Job.Flags.addFlag("run-pass", "none");
  const LlcResult FullResult = Ctx.LLVM->runLlcJob(Job);
  Job.Flags.addFlag("simplify-mir");
  const LlcResult SimplifiedResult = Ctx.LLVM->runLlcJob(Job);

  KeyDefaults Defaults;
  if (FullResult.isSuccess() && SimplifiedResult.isSuccess()) {
    const SourceFile::Ptr FullOutput = SourceFile::parse("", FullResult.Stdout);
    const SourceFile::Ptr SimplifiedOutput =
        SourceFile::parse("", SimplifiedResult.Stdout);
    for (auto [FullFunction, SimplifiedFunction] : llvm::zip(
             FullOutput->getFunctions(), SimplifiedOutput->getFunctions()))
      Defaults.recordDefaults("", FullFunction->getYaml(),
                              &SimplifiedFunction->getYaml());
  }
  for (const LlcResult *Result : {&FullResult, &SimplifiedResult})
    if (Result->Failure && Result->Failure->Kind == JobFailure::Unavailable)
      return std::make_shared<KeyDefaults>();
  const bool IsShared = !Defaults.empty() && llvm::Triple(Triple).getArch() !=
                                                 llvm::Triple::UnknownArch;
  return Cache.store(IsShared ? ArchKey : TripleKey, std::move(Defaults));
}

bool KeyDefaults::isDefault(StringRef Table, const YamlNode &Entry) const {
  if (Values.empty() || !Entry.Children.empty() ||
      Entry.Kind == YamlNode::BlockScalar)
    return false;
  if (auto TableIt = Values.find(Table); TableIt != Values.end())
    if (auto ValueIt = TableIt->second.find(Entry.Key);
        ValueIt != TableIt->second.end())
      return ValueIt->second == Entry.getScalar();
  return llvm::any_of(UnprintedDefaults, [&](const auto &Default) {
    return Default.Key == Entry.Key && Default.Table == Table &&
           Default.Value == Entry.getScalar();
  });
}

} // namespace mirls
