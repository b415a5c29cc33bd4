// Defines MIR symbols and their occurrences.
#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>
#include <string>

namespace mirls {

enum class SymbolKind : uint8_t {
  // These kinds are scoped to one machine function.
  VirtualRegister,
  PhysicalRegister,
  Block,
  StackSlot,
  FixedStackSlot,
  Constant,
  JumpTable,
  // These kinds are scoped to an IR function and its machine function.
  IRValue,
  IRBlock,
  // These kinds have file scope.
  Global,
  Metadata,
  Opcode,
};

/// Identifies a symbol independently of the spelling of its occurrences.
struct SymbolName {
  SymbolKind Kind = SymbolKind::Opcode;
  /// The name without sigil, quotes or leading zeros: "5" for `%bb.05.exit`.
  StringRef Name;
  /// The name of the function that contains an IRValue or an IRBlock.
  StringRef Scope;

  /// Returns true if the symbol is visible only in its own document.
  bool isLocal() const { return Kind <= SymbolKind::JumpTable; }
  /// Returns the name in MIR syntax, such as `%bb.5`.
  std::string getSpelling() const;

  bool operator==(const SymbolName &) const = default;
};

/// Returns a name for messages, such as "virtual register" or "stack slot".
StringRef getSymbolKindName(SymbolKind Kind);

enum class SymbolRole : uint8_t {
  Def,
  /// A sub-register def, which preserves the other lanes unless it is `undef`.
  PartialDef,
  Use,
  /// An entry of the function's `registers:` or `liveins:`.
  Declaration,
  /// An entry of a block's `liveins:`.
  LiveIn,
  /// References a register without reading or writing it, as a CFI directive
  /// does.
  Reference,
  /// The IR name at the end of `bb.0.entry` or `%stack.0.x`.
  Suffix,
};

struct Occurrence {
  static constexpr uint32_t NoInstruction = ~0U;

  /// The source text: `%5`, or the `5` of `id: 5`.
  StringRef Text;
  /// An index into DocumentIndex::getSymbols().
  uint32_t SymbolIndex = 0;
  /// An index into Body::Instructions.
  uint32_t InstrIndex = NoInstruction;
  SymbolRole Role = SymbolRole::Use;

  bool isDef() const {
    return Role == SymbolRole::Def || Role == SymbolRole::PartialDef;
  }
  bool isInInstruction() const { return InstrIndex != NoInstruction; }
};

struct Symbol : SymbolName {
  /// The occurrences in source order.
  ArrayRef<const Occurrence *> Occurrences;

  const Occurrence *getFirstDef() const;
};

} // namespace mirls
