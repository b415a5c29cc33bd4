#include "mirlib/ide/hover/Hovers.h"

namespace mirls {

static bool isSubRegister(uint32_t SubRegIdx,
                          const RegisterDescription &SuperReg) {
  return llvm::is_contained(SuperReg.SubRegisters, SubRegIdx);
}

static bool hasCommonUnit(const RegisterDescription &A,
                          const RegisterDescription &B) {
  return llvm::any_of(A.Units, [&](uint32_t Unit) {
    return llvm::binary_search(B.Units, Unit);
  });
}

static void addAliases(Markup &Text, const RegisterDescription &Reg,
                       const TargetTables &Tables) {
  std::vector<std::string> SubRegs, SuperRegs, Aliases;
  for (auto [Register, Index] :
       llvm::zip(Reg.SubRegisters, Reg.SubRegisterIndices))
    if (!Tables.Registers[Register].IsArtificial)
      SubRegs.push_back(formatv("${0} ({1})", Tables.Registers[Register].Name,
                                Tables.SubRegisterIndices[Index].Name));
  std::vector<const RegisterDescription *> OverlappingRegs;
  for (const RegisterDescription &OtherReg : Tables.Registers)
    if (&OtherReg != &Reg && !OtherReg.IsArtificial &&
        hasCommonUnit(Reg, OtherReg) &&
        !isSubRegister(Tables.getRegisterIndex(OtherReg), Reg))
      OverlappingRegs.push_back(&OtherReg);
  // Sort by sub-register count, so that direct super-registers precede the
  // numerous tuples.
  llvm::stable_sort(OverlappingRegs, [](const auto *A, const auto *B) {
    return A->SubRegisters.size() < B->SubRegisters.size();
  });
  for (const RegisterDescription *OtherReg : OverlappingRegs)
    (isSubRegister(Tables.getRegisterIndex(Reg), *OtherReg) ? SuperRegs
                                                            : Aliases)
        .push_back("$" + OtherReg->Name);
  addListBullet(Text, "sub-registers", SubRegs, 8);
  addListBullet(Text, "super-registers", SuperRegs, 6);
  addListBullet(Text, "other aliases", Aliases, 6);
}

/// Returns the classes that contain \p Register: allocatable classes first,
/// then by descending size. Classes that TableGen synthesized come last.
static std::vector<const ClassDescription *>
findContainingClasses(uint32_t Register, const TargetTables &Tables) {
  std::vector<const ClassDescription *> Classes;
  for (const ClassDescription &Class : Tables.Classes)
    if (llvm::is_contained(Class.Members, Register))
      Classes.push_back(&Class);
  auto GetSortKey = [](const ClassDescription *Class) {
    const StringRef Name = Class->Name;
    return std::tuple(Name.contains("_and_") || Name.contains("_with_"),
                      !Class->IsAllocatable, -int(Class->Members.size()));
  };
  llvm::stable_sort(
      Classes, [&](auto *A, auto *B) { return GetSortKey(A) < GetSortKey(B); });
  return Classes;
}

static void addRegisterProperties(Markup &Text, const RegisterDescription &Reg,
                                  const FunctionFacts &Facts,
                                  const TargetTables &Tables) {
  if (Reg.IsConstant)
    Text.addBullet().addText("constant");
  if (!Facts.IsValid) {
    Text.addBullet().addText("reserved and callee-saved status is unknown "
                             "because LLVM cannot parse the function");
    return;
  }
  if (llvm::is_contained(Facts.ReservedRegisters, Reg.Name))
    Text.addBullet().addText("reserved in this function");
  std::vector<std::string> CalleeSavedSubRegs;
  for (const std::string &Name : Facts.CalleeSavedRegisters) {
    const RegisterDescription *SavedReg = Tables.findRegister(Name);
    if (SavedReg && (SavedReg == &Reg ||
                     isSubRegister(Tables.getRegisterIndex(Reg), *SavedReg))) {
      Text.addBullet().addText("callee-saved");
      return;
    }
    if (SavedReg && hasCommonUnit(Reg, *SavedReg))
      CalleeSavedSubRegs.push_back("$" + Name);
  }
  addListBullet(Text, "callee-saved sub-registers", CalleeSavedSubRegs);
}

Markup describePhysicalRegister(const SourceFile &File, Reference Register,
                                const AnalysisContext &Ctx) {
  const TargetInfo Target(File, Ctx);
  const TargetTables &Tables = Target.getTables();
  const RegisterDescription *Reg =
      Tables.findRegister(Register.getSymbol().Name);
  Markup Text;
  if (!Reg)
    return Text;
  Text.addBold("physical register").addText(" ").addCode("$" + Reg->Name);
  if (!Reg->AssemblyName.empty())
    Text.addText(", assembly name ").addCode(Reg->AssemblyName);
  if (Reg->DwarfNumber)
    Text.addText(", DWARF number " + Twine(*Reg->DwarfNumber));
  addRegisterProperties(
      Text, *Reg,
      *inspectFunctions(File, *Register.Sec, FactKind::Structure, Ctx), Tables);
  addAliases(Text, *Reg, Tables);
  std::vector<std::string> Classes;
  for (const ClassDescription *Class :
       findContainingClasses(Tables.getRegisterIndex(*Reg), Tables))
    Classes.push_back(Class->Name);
  addListBullet(Text, "classes", Classes, 6);
  return Text;
}

} // namespace mirls
