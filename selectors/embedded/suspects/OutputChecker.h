// Populates TraceSnapshot::Warnings for the snapshots of one function.
#pragma once

#include "mirlib/backend/Trace.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirls {

/// Must see every snapshot in which the function has changed, in order.
class OutputChecker {
public:
  /// \p NextNumber follows the number of the last instruction of \p MF.
  void checkMIR(const llvm::MachineFunction &MF, uint32_t NextNumber,
                TraceSnapshot &Snapshot);
  void checkAssembly(const llvm::MachineFunction &MF, TraceSnapshot &Snapshot);

private:
  struct Pseudo {
    StringRef Opcode;
    /// What the target tells branch relaxation and constant island placement.
    uint32_t Size = 0;
    /// Whether TableGen declares a size. Otherwise Size is the target's
    /// default, which matters only if the pseudo reaches the AsmPrinter.
    bool IsDeclared = false;
  };

  /// \p Sizes has the bytes of each instruction or line of \p Snapshot.
  void checkSizes(ArrayRef<uint32_t> Sizes, TraceSnapshot &Snapshot) const;

  /// The pseudos of the previous snapshot, by number.
  llvm::DenseMap<uint32_t, Pseudo> Pseudos;
};

} // namespace mirls
