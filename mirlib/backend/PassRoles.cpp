#include "mirlib/backend/PassRoles.h"
#include "mirlib/backend/Trace.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

namespace {
struct PassRoleEntry {
  PassRole Role;
  std::initializer_list<StringRef> Spellings;
  /// Patterns for PassName::Title, which a rename of the pass leaves unchanged.
  std::initializer_list<StringRef> Titles = {};
};
} // namespace

// The new pass manager and LLVM 23 and 24 mostly add hyphens, as in
// `prolog-epilog` and `ir-translator`. Those spellings need no entry.
constexpr PassRoleEntry PassRoleTable[] = {
    {PassRole::PreISelIntrinsicLowering,
     {"pre-isel-intrinsic-lowering"},
     {"Pre-ISel Intrinsic Lowering"}},
    {PassRole::IRTranslator, {"irtranslator"}, {"IRTranslator"}},
    {PassRole::Legalizer, {"legalizer"}, {"Legalizer"}},
    {PassRole::RegBankSelect, {"regbankselect"}, {"RegBankSelect"}},
    {PassRole::InstructionSelect,
     {"instruction-select"},
     {"InstructionSelect"}},
    {PassRole::FinalizeISel, {"finalize-isel"}, {"Finalize ISel*"}},
    {PassRole::PeepholeOptimizer, {"peephole-opt"}, {"Peephole Optimizations"}},
    {PassRole::ProcessImplicitDefs,
     {"processimpdefs", /*LLVM 24*/ "process-implicit-defs"},
     {"Process Implicit Definitions"}},
    {PassRole::PHIElimination,
     {"phi-node-elimination"},
     {"Eliminate PHI nodes*"}},
    {PassRole::TwoAddressInstruction,
     {"twoaddressinstruction"},
     {"Two-Address instruction*"}},
    {PassRole::LiveIntervals, {"liveintervals"}, {"Live Interval Analysis"}},
    {PassRole::PrologEpilogInserter,
     {"prologepilog"},
     {"Prologue/Epilogue Insertion*"}},
    {PassRole::CopyPropagation, {"machine-cp"}, {"Machine Copy Propagation*"}},
    {PassRole::CopyLowering,
     {"postrapseudos"},
     {"Post-RA pseudo instruction expansion*"}},
    {PassRole::LiveDebugValues,
     {"livedebugvalues"},
     {"Live DEBUG_VALUE analysis"}},
    {PassRole::MachineOutliner, {"machine-outliner"}, {"Machine Outliner"}},
    {PassRole::MachineVerifier,
     {"machineverifier"},
     {"Verify generated machine code"}},
    {PassRole::MachinePrinter,
     {"machineinstr-printer"},
     {"MachineFunction Printer"}},
    {PassRole::DAGSelection,
     {"*-isel"},
     {"*Instruction Selection", "Finalize ISel*"}},
    {PassRole::RegisterRewriting,
     {"virtregrewriter", "regallocfast"},
     {"Virtual Register Rewriter", "Fast Register Allocator"}},
    {PassRole::PseudoExpansion,
     {"finalize-isel", "*pseudo", "*pseudos", "*expand-pseudo*"},
     {"Finalize ISel*", "*pseudo instruction expansion*"}},
    {PassRole::AsmPrinter, {"*asm-printer"}, {"*Assembly Printer"}},
    {PassRole::Outlining, {"*outliner*"}},
    {PassRole::Debugify, {"mir-strip-debug", "*debugify"}},
    {PassRole::DiagnosticsOnly, {"verify", "stack-frame-layout"}},
    {PassRole::NoOp, {"machineverifier", "no-op-*", "verify*"}}};

static const PassRoleEntry &getRoleEntry(PassRole Role) {
  for (const PassRoleEntry &Entry : PassRoleTable)
    if (Entry.Role == Role)
      return Entry;
  llvm_unreachable("PassRoleTable has no entry for Role");
}

ArrayRef<StringRef> getPassSpellings(PassRole Role) {
  const PassRoleEntry &Entry = getRoleEntry(Role);
  return {Entry.Spellings.begin(), Entry.Spellings.end()};
}

StringRef getPassName(PassRole Role) { return getPassSpellings(Role).front(); }

/// Returns \p Name in lower case, without hyphens and spaces.
static llvm::SmallString<64> normalizePassName(StringRef Name) {
  llvm::SmallString<64> Result;
  for (char C : Name)
    if (C != '-' && C != ' ')
      Result += llvm::toLower(C);
  return Result;
}

static bool matchesPattern(StringRef Name, StringRef Pattern) {
  const bool AllowsPrefix = Pattern.consume_front("*");
  const bool AllowsSuffix = Pattern.consume_back("*");
  if (AllowsPrefix)
    return AllowsSuffix ? Name.contains(Pattern) : Name.ends_with(Pattern);
  return AllowsSuffix ? Name.starts_with(Pattern) : Name == Pattern;
}

static bool matchesAnyPattern(StringRef Name,
                              std::initializer_list<StringRef> Patterns) {
  const llvm::SmallString<64> NormalizedName = normalizePassName(Name);
  return llvm::any_of(Patterns, [&](StringRef Pattern) {
    return matchesPattern(NormalizedName, normalizePassName(Pattern));
  });
}

bool hasPassRole(StringRef Pass, PassRole Role) {
  return matchesAnyPattern(Pass, getRoleEntry(Role).Spellings);
}

bool hasPassRole(const PassName &Pass, PassRole Role) {
  // No llc flag can refer to a pass without a name.
  return hasPassRole(Pass.Name, Role) ||
         (!Pass.Name.empty() &&
          matchesAnyPattern(Pass.Title, getRoleEntry(Role).Titles));
}

bool isIRToMIRPass(StringRef Pass) {
  return hasPassRole(Pass, PassRole::IRTranslator) ||
         (hasPassRole(Pass, PassRole::DAGSelection) &&
          !hasPassRole(Pass, PassRole::FinalizeISel));
}

} // namespace mirls
