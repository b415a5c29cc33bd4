// Hovers that use only the target tables.

#include "mirlib/ide/Signature.h"
#include "mirlib/ide/hover/Hovers.h"
#include "llvm/ADT/DenseSet.h"

namespace mirls {

Markup describeOpcode(StringRef Name, const TargetInfo &Target) {
  Markup Text;
  if (const OpcodeDescription *Opcode = Target.findOpcode(Name)) {
    const Signature Sig = createSignature(*Opcode);
    Text.addParagraph().addBold("Signature").addText(" ").addCode(Sig.Label);
    if (!Sig.Summary.empty())
      Text.addParagraph().addText(Sig.Summary);
  }
  if (StringRef ErrorMessage = Target.getCheckoutError(); !ErrorMessage.empty())
    Text.addParagraph().addText(ErrorMessage);
  return Text;
}

template <typename T>
static std::vector<std::string> getEntryNames(ArrayRef<uint32_t> Indices,
                                              const std::vector<T> &Table,
                                              StringRef Sigil = "") {
  std::vector<std::string> Names;
  for (uint32_t Index : Indices)
    Names.push_back(Sigil.str() + Table[Index].Name);
  return Names;
}

static void addClassDescription(Markup &Text, const ClassDescription &Class,
                                const TargetTables &Tables) {
  Text.addParagraph()
      .addBold("register class")
      .addText(" ")
      .addCode(Class.Name);
  Text.addText(formatv(", {0} of {1}{2}",
                       formatCount(Class.Members.size(), "register"),
                       formatCount(Class.SizeInBits, "bit"),
                       Class.IsAllocatable ? "" : ", not allocatable"));
  addListBullet(Text, "members",
                getEntryNames(Class.Members, Tables.Registers, "$"), 34);
  addListBullet(
      Text, "sub-register indices",
      getEntryNames(Class.SubRegisterIndices, Tables.SubRegisterIndices));
}

/// Lists the registers that \p Mask preserves, omitting their sub-registers and
/// tuples.
static void addMaskDescription(Markup &Text, const MaskDescription &Mask,
                               const TargetTables &Tables) {
  std::vector<uint32_t> PreservedRegs = Mask.PreservedRegisters;
  llvm::erase_if(PreservedRegs, [&](uint32_t Index) {
    const RegisterDescription &Register = Tables.Registers[Index];
    return Register.IsArtificial || Tables.isTuple(Register);
  });
  llvm::DenseSet<uint32_t> SubRegs;
  for (uint32_t Index : PreservedRegs)
    SubRegs.insert_range(Tables.Registers[Index].SubRegisters);
  llvm::erase_if(PreservedRegs,
                 [&](uint32_t Index) { return SubRegs.contains(Index); });

  Text.addParagraph().addBold("register mask").addText(" ").addCode(Mask.Name);
  addListBullet(Text, "preserves",
                getEntryNames(PreservedRegs, Tables.Registers, "$"), 64);
  Text.addBullet().addText(PreservedRegs.empty()
                               ? "clobbers every register"
                               : "clobbers all other registers");
}

Markup describeTableEntry(StringRef Name, const TargetTables &Tables) {
  Markup Text;
  // If a class and a bank have the same name, the MIR parser selects the class.
  if (const ClassDescription *Class = Tables.findClass(Name)) {
    addClassDescription(Text, *Class, Tables);
  } else if (const BankDescription *Bank = Tables.findBank(Name)) {
    Text.addBold("register bank").addText(" ").addCode(Name);
    addListBullet(Text, "covers", getEntryNames(Bank->Classes, Tables.Classes));
  } else if (const auto *Index = Tables.findSubRegisterIndex(Name)) {
    Text.addBold("sub-register index").addText(" ").addCode(Name);
    if (Index->Size)
      Text.addText(", " + formatCount(*Index->Size, "bit"));
    if (Index->Size && Index->Offset)
      Text.addText(" from bit " + Twine(*Index->Offset));
  } else if (const MaskDescription *Mask = Tables.findMask(Name)) {
    addMaskDescription(Text, *Mask, Tables);
  }
  return Text;
}

} // namespace mirls
