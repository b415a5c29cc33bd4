#pragma once

#include "mirlib/backend/InstrWarning.h"
#include "selectors/sandbox/Message.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrWarning, Kind, InstrIndex, OperandIndex,
                                   Detail, RelatedInstr, RelatedOperand,
                                   LiveInBlock, Predecessor, Replacements,
                                   DeclaredSize, ActualSize)

/// Returns the warnings for \p MF. \p IsValid is whether it passes the machine
/// verifier, which all checks require except those of liveness. \p MF is
/// modified only temporarily.
std::vector<InstrWarning> findInstrWarnings(llvm::MachineFunction &MF,
                                            bool IsValid);

} // namespace mirls
