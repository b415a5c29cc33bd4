#include "mirlib/lint/ErrorContext.h"
#include "mirlib/query/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"
#include <set>

namespace mirls::rules {

static NameList findRegistersByAsmName(const TargetTables &Tables,
                                       StringRef Name) {
  NameList Matches;
  for (const RegisterDescription &Register : Tables.Registers)
    if (StringRef(Register.AssemblyName).ltrim("%$").equals_insensitive(Name))
      Matches.push_back("$" + Register.Name);
  // Prefer the base register: RISC-V's `a0` names both `x10` and `x10_w`.
  llvm::sort(Matches);
  if (!Matches.empty() &&
      StringRef(Matches.back()).starts_with(Matches.front() + "_"))
    Matches.resize(1);
  return Matches;
}

/// Looks up \p Name among the aliases that only the assembly parser accepts,
/// which are not in the instruction printer's tables.
static NameList findRegistersByAlias(const llvm::Triple &Target,
                                     StringRef Name) {
  using Alias = std::pair<StringRef, StringRef>;
  static const Alias ArmAliases[] = {
      {"a1", "r0"}, {"a2", "r1"},  {"a3", "r2"},  {"a4", "r3"},
      {"v1", "r4"}, {"v2", "r5"},  {"v3", "r6"},  {"v4", "r7"},
      {"v5", "r8"}, {"v6", "r9"},  {"v7", "r10"}, {"v8", "r11"},
      {"sb", "r9"}, {"sl", "r10"}, {"fp", "r11"}, {"ip", "r12"}};
  static const Alias RiscVAliases[] = {{"fp", "x8"}};
  ArrayRef<Alias> Aliases;
  if (Target.isARM() || Target.isThumb())
    Aliases = ArmAliases;
  else if (Target.isRISCV())
    Aliases = RiscVAliases;
  for (const auto &[AliasName, Register] : Aliases)
    if (AliasName == Name)
      return {"$" + Register.str()};
  return {};
}

/// Returns the \p Candidates that may be suggested for \p Name. One edit turns
/// a short name into a different register, so a short name matches only its
/// permutations.
static NameList filterSpellingCandidates(StringRef Name, NameList Candidates) {
  constexpr size_t MaxShortNameLength = 3;
  const bool AllowsPermutation = llvm::none_of(Name, llvm::isDigit);
  if (Name.size() <= MaxShortNameLength)
    llvm::erase_if(Candidates, [&](StringRef Candidate) {
      return Candidate != Name &&
             !(AllowsPermutation &&
               std::is_permutation(Name.begin(), Name.end(), Candidate.begin(),
                                   Candidate.end()));
    });
  return Candidates;
}

/// Resolves the number in \p Name as a DWARF register number: ARM's `r13` is
/// the register with number 13 in a class that contains `r0`.
static NameList findRegistersByDwarfNumber(const TargetTables &Tables,
                                           StringRef Name) {
  const StringRef NamePrefix = Name.take_until(llvm::isDigit);
  const RegisterDescription *FirstRegister =
      Tables.findRegister(NamePrefix.str() + "0");
  uint32_t Number;
  if (!FirstRegister || FirstRegister->DwarfNumber != 0U ||
      Name.drop_front(NamePrefix.size()).getAsInteger(10, Number))
    return {};
  std::set<std::string> Matches;
  for (const ClassDescription &Class : Tables.Classes)
    if (Class.IsAllocatable &&
        llvm::is_contained(Class.Members,
                           Tables.getRegisterIndex(*FirstRegister)))
      for (uint32_t Member : Class.Members)
        if (Tables.Registers[Member].DwarfNumber == Number)
          Matches.insert("$" + Tables.Registers[Member].Name);
  return {Matches.begin(), Matches.end()};
}

static bool reportAssemblyName(ErrorContext &C, const NameList &Suggestions,
                               bool IsSafe) {
  C.reportDiagnostic(C.ErrorText,
                     "MIR uses a different name for the register '" +
                         C.ErrorText + "'")
      .suggestReplacements(Suggestions, IsSafe);
  return true;
}

static bool explainUnknownRegister(ErrorContext &C) {
  if (!C.messageContains("unknown register name") ||
      !C.ErrorText.starts_with("$"))
    return false;
  const std::string Name = C.ErrorText.drop_front().lower();
  if (C.getTarget() && !C.getTarget()->getTables().findRegister(Name))
    for (auto *FindRegisters :
         {findRegistersByAsmName, findRegistersByDwarfNumber})
      if (NameList Suggestions =
              FindRegisters(C.getTarget()->getTables(), Name);
          !Suggestions.empty()) {
        // A match by number is not safe, because it can be ambiguous: on
        // AArch64, 31 is `sp` or `xzr`.
        return reportAssemblyName(C, Suggestions,
                                  FindRegisters == findRegistersByAsmName);
      }
  const llvm::Triple Target(C.Run.Config.getTriple(C.Run.File));
  // The fix is not safe: Thumb's frame pointer is not the register that its
  // assembly names `fp`.
  if (NameList Suggestions = findRegistersByAlias(Target, Name);
      !Suggestions.empty())
    return reportAssemblyName(C, Suggestions, /*IsSafe=*/false);
  return C.reportUnknownName(
      "register", C.ErrorText,
      filterSpellingCandidates(Name,
                               *C.Run.getNames(NameKind::PhysicalRegister)),
      "$");
}

extern const Rule UnknownRegister = {
    .Name = "unknown-register",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "MIR has no physical register of this name, although it may be "
               "an assembly name.",
    .Details = "Safe fix: the only register with that assembly name. Aliases, "
               "such as ARM's `ip` and RISC-V's `fp`, get a fix that is not "
               "safe. A name of up to three characters is never corrected to "
               "one with other characters.",
    .Example = "$x0 = COPY $x30\n",
    .ExplainError = explainUnknownRegister};

} // namespace mirls::rules
