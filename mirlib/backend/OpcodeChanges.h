// Which opcodes each pass creates and consumes, by comparing a function's
// opcode counts before and after it.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <set>
#include <string>

namespace mirls {

struct OpcodeChange {
  enum ChangeKind {
    /// A function has more instructions with the opcode after the pass.
    Created,
    /// A function has fewer.
    Consumed,
    /// The pass is the assembly printer, and its input has the opcode.
    Printed,
  };

  std::string Opcode, Pass;
  ChangeKind Kind = Created;

  auto operator<=>(const OpcodeChange &) const = default;
};

/// The strings that it is given must outlive it.
class OpcodeChangeRecorder {
public:
  /// \p Opcodes has one element per instruction. \p Pass is empty for the
  /// input.
  void recordState(StringRef Function, StringRef Pass,
                   ArrayRef<StringRef> Opcodes);
  /// Records that \p Pass prints the last state of \p Function.
  void recordPrinting(StringRef Function, StringRef Pass);

  std::set<OpcodeChange> takeChanges() { return std::move(Changes); }

private:
  using OpcodeCounts = llvm::DenseMap<StringRef, uint32_t>;

  llvm::StringMap<OpcodeCounts> CountsByFunction;
  std::set<OpcodeChange> Changes;
};

} // namespace mirls
