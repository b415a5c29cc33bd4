// The C++ stacks at which LLVM created or rewrote machine instructions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mirls {

/// An address in a program or library, independent of where that is loaded.
/// Only Backend::symbolizeAddresses() interprets it.
using CodeAddress = uint64_t;

struct StackFrame {
  /// The qualified name, without parameters and template arguments.
  std::string Function;
  /// Empty, and zero, without a line table.
  std::string File;
  uint32_t Line = 0;
  /// The name of the compiled source file, which a symbol table has only for a
  /// function with internal linkage.
  std::string TranslationUnit;
};

struct InstrEvent {
  enum EventKind : uint8_t {
    Created,
    /// MachineInstr::setDesc changed the opcode in place.
    Rewritten,
  };

  /// The instruction's index in its snapshot.
  uint32_t InstrIndex = 0;
  EventKind Kind = Created;
  /// An index into InstrEventLog::Stacks.
  uint32_t StackIndex = 0;
};

/// What happened to the instructions of a snapshot since the previous snapshot.
struct InstrEventLog {
  /// Sorted by instruction, then by time.
  std::vector<InstrEvent> Events;
  /// The call sites of each stack, innermost first.
  std::vector<std::vector<CodeAddress>> Stacks;
};

} // namespace mirls
