#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/LivenessFindings.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/refactor/BlockLists.h"

namespace mirls::rules {

static bool doRegistersOverlap(const ErrorContext &C, StringRef A,
                               StringRef B) {
  if (A == B || !C.getTarget())
    return A == B;
  const TargetTables &Tables = C.getTarget()->getTables();
  const RegisterDescription *RegA = Tables.findRegister(A.substr(1));
  const RegisterDescription *RegB = Tables.findRegister(B.substr(1));
  return RegA && RegB && llvm::any_of(RegA->Units, [&](uint32_t Unit) {
           return llvm::binary_search(RegB->Units, Unit);
         });
}

static bool isRegMask(const Operand &Op) {
  return Op.Text.starts_with("csr_") || Op.Text.starts_with("CustomRegMask");
}

constexpr llvm::StringLiteral UndefinedUse =
    "Using an undefined physical register";

/// Whether the verifier reports \p Op too, so that it ended no live range.
static bool isUndefinedUse(const ErrorContext &C, const Operand &Op) {
  const Range Loc = C.Doc.getRange(Op.Text);
  const LlvmError *Error = llvm::partition_point(
      C.AllErrors, [&](const LlvmError &E) { return E.Loc.Begin < Loc.Begin; });
  for (; Error != C.AllErrors.end() && Error->Loc.Begin < Loc.End; ++Error)
    if (StringRef(Error->Message).contains(UndefinedUse))
      return true;
  return false;
}

/// Reports the nearest preceding instruction in \p B that kills or may clobber
/// the register.
static bool explainKilledRegister(ErrorContext &C, const Block &B) {
  // The limit avoids quadratic time in a block with thousands of these errors.
  constexpr size_t MaxSearchDistance = 1000;
  const ArrayRef<Instruction> PrecedingInstrs(B.Instructions.begin(), C.Instr);
  for (const Instruction &I :
       llvm::reverse(PrecedingInstrs.take_back(MaxSearchDistance)))
    for (const Operand &Op : I.Operands) {
      const bool EndsLiveRange =
          Op.hasFlag(Operand::Killed) || Op.hasFlag(Operand::Dead);
      if (!EndsLiveRange || !Op.isPhysical() ||
          !doRegistersOverlap(C, Op.getReg(), C.ErrorText) ||
          isUndefinedUse(C, Op))
        continue;
      const StringRef Flag = Op.hasFlag(Operand::Dead) ? "dead" : "killed";
      const StringRef FlagText = findOperandFlag(Op, Flag);
      addFlagRemovalFix(
          C.reportDiagnostic(
              C.ErrorText, C.ErrorText + " is not live here: the " + I.Opcode +
                               " above has '" + Flag + " " + Op.getReg() + "'"),
          FlagText, C.Doc.getRange(FlagText),
          /*IsSafe=*/false);
      return true;
    }
  for (const Instruction &I :
       llvm::reverse(PrecedingInstrs.take_back(MaxSearchDistance)))
    if (llvm::any_of(I.Operands, isRegMask)) {
      C.reportDiagnostic(C.ErrorText,
                         C.ErrorText +
                             " is not live here: it is not a live-in, or the " +
                             I.Opcode + " above clobbers it");
      return true;
    }
  return false;
}

static bool explainUndefinedPhysicalRegister(ErrorContext &C) {
  if (!C.messageContains(UndefinedUse) || !C.Instr)
    return false;
  if (!C.ErrorText.starts_with("$")) {
    C.reportDiagnostic(C.ErrorText, C.ErrorText + " reads " +
                                        C.Error.OperandText +
                                        ", which is not live here");
    return true;
  }
  const Block &B = C.Doc.getBody().Blocks[C.Instr->BlockIndex];
  if (explainKilledRegister(C, B))
    return true;
  // The fix is safe only in the entry block: a live-in of any other block must
  // also be live in its predecessors.
  C.reportDiagnostic(C.ErrorText,
                     C.ErrorText +
                         " is read here, but it is neither a live-in of bb." +
                         B.getNumber() + " nor defined earlier in the block")
      .addFix("Add " + C.ErrorText + " to the live-ins of bb." + B.getNumber(),
              {addToBlockList(C.Doc, B, BlockList::LiveIns, C.ErrorText,
                              C.Run.File.getLineBreak())},
              /*IsSafe=*/C.Instr->BlockIndex == 0);
  return true;
}

extern const Rule UndefinedPhysicalRegister = {
    .Name = "undefined-physical-register",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A physical register is read where it is not live: it is not a "
               "live-in, or it was killed.",
    .Details = "Safe fix, in the entry block: add the live-in. If a `killed` "
               "or `dead` flag is the cause, the message names it.",
    .Example = "$x0 = COPY $x1\n",
    .ExplainError = explainUndefinedPhysicalRegister};

} // namespace mirls::rules
