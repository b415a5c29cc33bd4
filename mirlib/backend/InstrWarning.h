#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mirls {

/// A fault in a machine function that the verifier does not report, or does not
/// locate. Instructions and blocks are indexed in layout order, counting
/// bundled instructions; operands in LLVM's order. Registers are spelled as in
/// MIR.
struct InstrWarning {
  enum WarningKind {
    /// Detail is the value that would be encoded, if any.
    ImmediateOutOfRange,
    /// Detail lists the alternative features, as in "+sve or +sme".
    FeatureDisabled,
    UseBeforeDef,
    /// The target's verifier rejects this immediate with the message Detail.
    RejectedImmediate,
    /// The operand's flag ends a value that RelatedInstr reads, or that is live
    /// into LiveInBlock as the register Detail.
    WrongKillFlag,
    WrongDeadFlag,
    WrongUndefFlag,
    /// The live-in Detail of LiveInBlock has no value at the end of
    /// Predecessor. InstrIndex is the call that clobbers it, if OperandIndex is
    /// set, and RelatedInstr reads it.
    UndefinedLiveIn,
    /// No def writes any lane that the operand reads.
    UndefinedLane,
    /// The early-clobber def overlaps RelatedOperand. Replacements has a free
    /// register for that input, if there is one.
    EarlyClobberOverlap,
    /// A COPY between physical registers without a common class, which the
    /// target may be unable to lower. Copies with equal Detail lower alike.
    /// Replacements has, for each of the two operands, an alias in a class of
    /// the other operand, or an empty string.
    CrossClassCopy,
    /// Only in a snapshot of assembly, where InstrIndex is a line. Detail has
    /// the bytes that the assembler makes of the line, which differ from the
    /// emitted bytes, or the error for which it rejects the line.
    EncodingMismatch,
    RejectedAssembly,
    /// Only in a snapshot. This is the first instruction made from the pseudo
    /// Detail, whose expansion has more bytes than the target declares.
    OversizedPseudo,
  };

  WarningKind Kind = ImmediateOutOfRange;
  uint32_t InstrIndex = 0;
  std::optional<uint32_t> OperandIndex;
  std::string Detail;
  std::optional<uint32_t> RelatedInstr, RelatedOperand;
  std::optional<uint32_t> LiveInBlock, Predecessor;
  std::vector<std::string> Replacements;
  uint32_t DeclaredSize = 0, ActualSize = 0;
};

} // namespace mirls
