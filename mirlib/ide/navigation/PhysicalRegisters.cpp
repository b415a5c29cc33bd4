#include "mirlib/ide/navigation/PhysicalRegisters.h"
#include "mirlib/index/ReachingDefinitions.h"
#include "mirlib/source/RegisterType.h"

namespace mirls {

namespace {

/// Computes bit masks over the register units of one register, with one bit per
/// unit.
class RegUnitMasks {
public:
  RegUnitMasks(const RegisterDescription &Reg, const TargetTables &Tables)
      : TrackedUnits(ArrayRef<uint32_t>(Reg.Units).take_front(64)),
        Tables(Tables) {}

  RegUnitMask getFullMask() const {
    return llvm::maskTrailingOnes<RegUnitMask>(TrackedUnits.size());
  }
  RegUnitMask getOverlapMask(StringRef Register);
  RegUnitMask getClobberMask(const Operand &Op);

private:
  RegUnitMask getOverlapMask(const RegisterDescription &OtherReg) const;

  ArrayRef<uint32_t> TrackedUnits;
  const TargetTables &Tables;
  /// Maps the spelling of a register or register mask operand to its unit mask.
  llvm::DenseMap<StringRef, RegUnitMask> MaskCache;
};

} // namespace

RegUnitMask
RegUnitMasks::getOverlapMask(const RegisterDescription &OtherReg) const {
  RegUnitMask OverlapMask = 0;
  for (auto [Bit, Unit] : llvm::enumerate(TrackedUnits))
    if (llvm::binary_search(OtherReg.Units, Unit))
      OverlapMask |= RegUnitMask(1) << Bit;
  return OverlapMask;
}

RegUnitMask RegUnitMasks::getOverlapMask(StringRef Register) {
  auto [Entry, IsNew] = MaskCache.try_emplace(Register);
  if (IsNew)
    if (const auto *OtherReg = Tables.findRegister(Register.substr(1)))
      Entry->second = getOverlapMask(*OtherReg);
  return Entry->second;
}

RegUnitMask RegUnitMasks::getClobberMask(const Operand &Op) {
  if (auto Entry = MaskCache.find(Op.Text); Entry != MaskCache.end())
    return Entry->second;
  RegUnitMask PreservedMask = 0;
  if (const MaskDescription *Mask = Tables.findMask(Op.Text)) {
    for (uint32_t Register : Mask->PreservedRegisters)
      PreservedMask |= getOverlapMask(Tables.Registers[Register]);
  } else if (Op.Text.starts_with("CustomRegMask")) {
    for (const Token &T : tokenize(Op.Text))
      PreservedMask |=
          T.is(TokenKind::PhysicalRegister) ? getOverlapMask(T.Text) : 0;
  } else {
    PreservedMask = getFullMask();
  }
  return MaskCache[Op.Text] = getFullMask() & ~PreservedMask;
}

bool isPhysRegAccess(Reference Ref) {
  return Ref.getSymbol().Kind == SymbolKind::PhysicalRegister &&
         (Ref.Occ->Role == SymbolRole::LiveIn ||
          (Ref.Occ->Role != SymbolRole::Reference &&
           Ref.Occ->isInInstruction()));
}

static RegisterAccess createAccess(Reference Ref, RegUnitMask FullMask) {
  const Body &FunctionBody = (*Ref.Sec)->getBody();
  if (!Ref.Occ->isInInstruction()) {
    const Block *ParentBlock =
        findNodeAt(FunctionBody.Blocks, Ref.Occ->Text.begin());
    return {Ref.Occ->Text, uint32_t(ParentBlock - FunctionBody.Blocks.data()),
            nullptr, FullMask};
  }
  const Instruction &I = FunctionBody.Instructions[Ref.Occ->InstrIndex];
  const Operand *Op = findEnclosingOperand(*Ref.Sec->Doc, *Ref.Occ);
  const bool IsUndefRead = !Op->isDef() && Op->hasFlag(Operand::Undef);
  return {Ref.Occ->Text, I.BlockIndex, &I, IsUndefRead ? 0 : FullMask,
          Op->hasFlag(Operand::Internal)};
}

std::optional<RegisterValue> computeRegisterValue(Reference Ref,
                                                  const TargetInfo &Target) {
  const RegisterDescription *RegDesc =
      Target.getTables().findRegister(Ref.getSymbol().Name);
  if (!RegDesc)
    return std::nullopt;
  // Writes to a constant register such as $xzr are discarded.
  if (RegDesc->IsConstant)
    return RegisterValue();

  RegUnitMasks UnitMasks(*RegDesc, Target.getTables());
  auto GetOverlapMask = [&](StringRef Register) {
    return UnitMasks.getOverlapMask(Register);
  };
  auto GetClobberMask = [&](const Operand &Op) {
    return UnitMasks.getClobberMask(Op);
  };
  const RegisterOverlap Overlap{UnitMasks.getFullMask(), GetOverlapMask,
                                GetClobberMask};
  const Body &FunctionBody = (*Ref.Sec)->getBody();
  const ControlFlow CFG = Target.computeControlFlow(FunctionBody);
  const ReachingDefinitions ReachingDefs(FunctionBody, CFG, Overlap);

  const RegisterAccess StartAccess = createAccess(Ref, UnitMasks.getFullMask());
  const std::vector<RegisterAccess> Writes =
      Ref.Occ->isDef() ? std::vector{StartAccess}
                       : ReachingDefs.findReachingWrites(StartAccess);
  RegisterValue Value;
  for (const RegisterAccess &Write : Writes)
    if (!Write.Text.empty())
      Value.Writes.push_back(
          {Ref.Sec->getRange(Write.Text), NavigationLink::Write});
  for (const RegisterAccess &Read : ReachingDefs.findReachedReads(Writes))
    Value.Reads.push_back({Ref.Sec->getRange(Read.Text), NavigationLink::Read});
  return Value;
}

} // namespace mirls
