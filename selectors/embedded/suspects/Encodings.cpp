#include "selectors/embedded/suspects/Encodings.h"
#include "selectors/embedded/LLVMCompat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Target/TargetMachine.h"
#include <map>
#include <set>

using namespace llvm;

namespace mirls {

/// Returns whether the MC lowering of \p TT preserves opcodes and operands.
/// Other targets change them before encoding.
static bool hasDirectMCLowering(const Triple &TT) {
  return TT.isAArch64() || TT.isARM() || TT.isThumb() || TT.isRISCV() ||
         TT.isX86();
}

EncodingChecker::EncodingChecker(const MachineFunction &MF)
    : MF(MF), DecodingSTI(&MF.getSubtarget()),
      IsSupported(hasDirectMCLowering(MF.getTarget().getTargetTriple())) {}

/// Lowers \p MI for encoding. A virtual register becomes the first register of
/// the operand's class, and an unresolved symbol becomes zero.
static MCInst lowerToMCInst(const MachineInstr &MI) {
  const TargetSubtargetInfo &STI = MI.getMF()->getSubtarget();
  MCInst Inst;
  Inst.setOpcode(MI.getOpcode());
  for (auto [I, MO] : enumerate(MI.explicit_operands())) {
    const TargetRegisterClass *Class =
        STI.getInstrInfo()->getRegClass(MI.getDesc(), I);
    if (MO.isReg() && MO.getReg().isPhysical() &&
        !(Class && STI.getTargetTriple().isX86()))
      Inst.addOperand(MCOperand::createReg(MO.getReg()));
    else if (MO.isReg() && !MO.getReg())
      Inst.addOperand(MCOperand::createReg(MCRegister()));
    else if (Class && Class->getNumRegs())
      Inst.addOperand(MCOperand::createReg(Class->getRegister(0)));
    else
      Inst.addOperand(MCOperand::createImm(MO.isImm() ? MO.getImm() : 0));
  }
  return Inst;
}

/// Returns the indices of the immediate operands of \p MI whose current values
/// will be encoded.
static SmallVector<unsigned, 4>
getImmediateOperandIndices(const MachineInstr &MI) {
  SmallVector<unsigned, 4> OpIndices;
  for (const auto &[I, MO, Info] :
       enumerate(ArrayRef(MI.operands_begin(), MI.getDesc().getNumOperands()),
                 MI.getDesc().operands())) {
    // Frame lowering splits an out-of-range offset, so the immediates are not
    // final.
    if (MO.isFI())
      return {};
    if (MO.isImm() && !Info.isPredicate())
      OpIndices.push_back(I);
  }
  return OpIndices;
}

static MCInst replaceImmediate(MCInst Inst, unsigned OpIdx, int64_t Value) {
  Inst.getOperand(OpIdx).setImm(Value);
  return Inst;
}

/// Returns the decoded encoding of \p Inst, or std::nullopt if its opcode
/// differs, in which case the operands are not comparable.
std::optional<MCInst>
EncodingChecker::decodeWithSameOpcode(const MCInst &Inst,
                                      const MCSubtargetInfo &STI) {
  std::optional<MCInst> DecodedInst = InstCodec->encodeAndDecode(Inst, STI);
  if (DecodedInst && DecodedInst->getOpcode() != Inst.getOpcode())
    DecodedInst.reset();
  return DecodedInst;
}

std::optional<MCInst>
EncodingChecker::decodeWithSameOpcode(const MCInst &Inst) {
  return decodeWithSameOpcode(Inst, *DecodingSTI);
}

static std::optional<int64_t>
getDecodedImmediate(const std::optional<MCInst> &DecodedInst, unsigned OpIdx) {
  if (!DecodedInst || OpIdx >= DecodedInst->size() ||
      !DecodedInst->getOperand(OpIdx).isImm())
    return std::nullopt;
  return DecodedInst->getOperand(OpIdx).getImm();
}

/// Returns whether operand \p OpIdx is part of the encoding of \p Inst. Some
/// operands, such as the MVE predicate, are encoded in other instructions.
bool EncodingChecker::isOperandEncoded(const MCInst &Inst, unsigned OpIdx) {
  return count_if(ArrayRef<int64_t>{0, 1, 2, 4, 8, 12, 16, 32}, [&](int64_t N) {
           return getDecodedImmediate(
                      decodeWithSameOpcode(replaceImmediate(Inst, OpIdx, N)),
                      OpIdx) == N;
         }) >= 2;
}

/// Returns whether operand \p OpIdx is an ARM modified immediate, which
/// lowering packs into a byte and a rotation. This is detected by checking
/// whether the printer unpacks a test value.
bool EncodingChecker::isRotatedImmediate(const MCInst &Inst, unsigned OpIdx) {
  const Triple &TT = MF.getTarget().getTargetTriple();
  if (!TT.isARM() && !TT.isThumb())
    return false;
  static std::map<std::pair<unsigned, unsigned>, bool> Cache;
  auto [Entry, IsNew] = Cache.try_emplace({Inst.getOpcode(), OpIdx});
  if (IsNew)
    Entry->second =
        StringRef(InstCodec->printInst(replaceImmediate(Inst, OpIdx, 0x801)))
            .ends_with("#65536");
  return Entry->second;
}

static bool isRotatedByte(int64_t Value) {
  return (isInt<32>(Value) || isUInt<32>(Value)) &&
         any_of(seq(16), [&](int HalfRotation) {
           return isUInt<8>(llvm::rotl<uint32_t>(Value, 2 * HalfRotation));
         });
}

/// Returns whether \p A and \p B are the signed and unsigned interpretations of
/// the same bit pattern.
static bool differOnlyInSign(int64_t A, int64_t B) {
  return any_of(ArrayRef<unsigned>{8, 16, 32}, [&](unsigned Bits) {
    auto FitsInBits = [&](int64_t N) {
      return isIntN(Bits, N) || isUIntN(Bits, N);
    };
    return FitsInBits(A) && FitsInBits(B) &&
           SignExtend64(A, Bits) == SignExtend64(B, Bits);
  });
}

/// Returns the decoded value of operand \p OpIdx if it differs from the value
/// in \p Inst, an empty string if the value has no valid encoding, and
/// std::nullopt if the value is preserved.
std::optional<std::string> EncodingChecker::findImmediateMismatch(
    const MCInst &Inst, const MCInst &DecodedInst, unsigned OpIdx) {
  const int64_t Value = Inst.getOperand(OpIdx).getImm();
  if (isRotatedImmediate(Inst, OpIdx))
    return isRotatedByte(Value) ? std::nullopt : std::optional("");
  const std::optional<int64_t> DecodedValue =
      getDecodedImmediate(DecodedInst, OpIdx);
  if (!DecodedValue || *DecodedValue == Value ||
      differOnlyInSign(*DecodedValue, Value) || !isOperandEncoded(Inst, OpIdx))
    return std::nullopt;
  return std::to_string(*DecodedValue);
}

/// Returns the index of the immediate operand that prevents \p Inst from being
/// decoded, if any.
std::optional<unsigned>
EncodingChecker::findUnencodableOperand(const MachineInstr &MI,
                                        const MCInst &Inst) {
  for (unsigned OpIdx : getImmediateOperandIndices(MI))
    if (isOperandEncoded(Inst, OpIdx))
      return OpIdx;
  return std::nullopt;
}

/// Returns the comma-separated features that \p TrialSTI adds to the subtarget
/// and that are required to decode \p Inst.
std::string EncodingChecker::findRequiredFeatures(MCSubtargetInfo &TrialSTI,
                                                  const MCInst &Inst) {
  std::vector<std::string> RequiredFeatures;
  for (const SubtargetFeatureKV &Feature : TrialSTI.getAllProcessorFeatures()) {
    if (!TrialSTI.hasFeature(Feature.Value) ||
        MF.getSubtarget().hasFeature(Feature.Value))
      continue;
    TrialSTI.ToggleFeature(Feature.Value);
    if (decodeWithSameOpcode(Inst, TrialSTI))
      continue;
    TrialSTI.ToggleFeature(Feature.Value);
    RequiredFeatures.push_back(std::string("+") + compat::getKey(Feature));
  }
  return join(RequiredFeatures, ",");
}

/// Returns the features that would make \p Inst decodable. Each feature is
/// tried together with its implied features, which also finds required pairs.
std::string EncodingChecker::searchFeatures(const MCInst &Inst) {
  const MCSubtargetInfo &STI = MF.getSubtarget();
  MCSubtargetInfo TrialSTI(STI);
  std::set<std::string> Alternatives;
  for (const SubtargetFeatureKV &Feature : STI.getAllProcessorFeatures()) {
    if (STI.hasFeature(Feature.Value) ||
        StringRef(compat::getKey(Feature)) == "all")
      continue;
    TrialSTI.setFeatureBits(STI.getFeatureBits());
    TrialSTI.SetFeatureBitsTransitively({Feature.Value});
    if (decodeWithSameOpcode(Inst, TrialSTI))
      Alternatives.insert(findRequiredFeatures(TrialSTI, Inst));
  }
  return join(Alternatives, " or ");
}

/// Returns the missing features of \p MI, which is lowered to \p Inst, even if
/// an immediate has no encoding.
const std::string &EncodingChecker::findMissingFeatures(const MachineInstr &MI,
                                                        MCInst Inst) {
  const MCSubtargetInfo &STI = MF.getSubtarget();
  static std::map<std::tuple<Triple::ArchType, FeatureBitset, unsigned>,
                  std::string>
      Cache;
  auto [Entry, IsNew] =
      Cache.try_emplace({STI.getTargetTriple().getArch(), STI.getFeatureBits(),
                         Inst.getOpcode()});
  if (!IsNew)
    return Entry->second;
  Entry->second = searchFeatures(Inst);
  for (unsigned OpIdx : getImmediateOperandIndices(MI)) {
    Inst.getOperand(OpIdx).setImm(0);
    if (Entry->second.empty() && !decodeWithSameOpcode(Inst))
      Entry->second = searchFeatures(Inst);
  }
  return Entry->second;
}

/// Returns "+thumb-mode" or "-thumb-mode" if \p Inst requires the other
/// instruction set, and an empty string otherwise.
std::string EncodingChecker::findMissingMode(const MCInst &Inst) {
  const Triple &TT = MF.getTarget().getTargetTriple();
  if (!TT.isARM() && !TT.isThumb())
    return "";
  MCSubtargetInfo ToggledSTI(MF.getSubtarget());
  ToggledSTI.ToggleFeature("thumb-mode");
  if (!decodeWithSameOpcode(Inst, ToggledSTI))
    return "";
  return ToggledSTI.checkFeatures("+thumb-mode") ? "+thumb-mode"
                                                 : "-thumb-mode";
}

/// Returns the out-of-range immediates of \p MI, which is lowered to \p Inst.
/// \p DecodedInst is the result of encoding and decoding it for DecodingSTI.
std::vector<InstrWarning>
EncodingChecker::checkImmediates(const MachineInstr &MI, const MCInst &Inst,
                                 const std::optional<MCInst> &DecodedInst) {
  std::vector<InstrWarning> Warnings;
  if (!DecodedInst) {
    if (std::optional<unsigned> OpIdx = findUnencodableOperand(MI, Inst))
      Warnings.push_back({InstrWarning::ImmediateOutOfRange, 0, OpIdx});
    return Warnings;
  }
  // Several opcodes can share an encoding but have different operand orders.
  if (DecodedInst->getOpcode() != Inst.getOpcode())
    return Warnings;
  for (unsigned OpIdx : getImmediateOperandIndices(MI))
    if (std::optional<std::string> EncodedValue =
            findImmediateMismatch(Inst, *DecodedInst, OpIdx))
      Warnings.push_back(
          {InstrWarning::ImmediateOutOfRange, 0, OpIdx, *EncodedValue});
  return Warnings;
}

/// Returns the warning that \p MI needs \p Features, followed by those for its
/// immediates on a subtarget that has the first of the alternatives.
std::vector<InstrWarning>
EncodingChecker::checkWithFeatures(const MachineInstr &MI, const MCInst &Inst,
                                   StringRef Features) {
  MCSubtargetInfo EnabledSTI(MF.getSubtarget());
  for (StringRef Feature : split(Features.split(' ').first, ','))
    EnabledSTI.ApplyFeatureFlag(Feature);
  const SaveAndRestore<const MCSubtargetInfo *> Override(DecodingSTI,
                                                         &EnabledSTI);
  std::vector<InstrWarning> Warnings =
      checkImmediates(MI, Inst, InstCodec->encodeAndDecode(Inst, EnabledSTI));
  Warnings.insert(Warnings.begin(), {InstrWarning::FeatureDisabled, 0,
                                     std::nullopt, Features.str()});
  return Warnings;
}

std::vector<InstrWarning> EncodingChecker::checkInstr(const MachineInstr &MI) {
  if (!IsSupported || MI.getDesc().isPseudo() ||
      !isTargetSpecificOpcode(MI.getOpcode()))
    return {};
  if (!InstCodec)
    InstCodec.emplace(MF);
  const MCInst Inst = lowerToMCInst(MI);
  const std::optional<MCInst> DecodedInst =
      InstCodec->encodeAndDecode(Inst, MF.getSubtarget());
  // In the wrong mode, the bytes may decode as a different instruction.
  if (!MI.isReturn() &&
      (!DecodedInst || DecodedInst->getOpcode() != MI.getOpcode()))
    if (std::string Mode = findMissingMode(Inst); !Mode.empty())
      return checkWithFeatures(MI, Inst, Mode);
  std::vector<InstrWarning> Warnings = checkImmediates(MI, Inst, DecodedInst);
  // Skip returns, because ARM tests end in BX_RET regardless of their
  // subtarget. Skip x86, because its disassembler ignores subtarget features.
  if (DecodedInst || !Warnings.empty() || MI.isReturn() ||
      MF.getTarget().getTargetTriple().isX86())
    return Warnings;
  const std::string &Features = findMissingFeatures(MI, Inst);
  return Features.empty() ? Warnings : checkWithFeatures(MI, Inst, Features);
}

} // namespace mirls
