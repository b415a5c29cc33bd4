// Parses an outline of LLVM IR that locates names and instructions but does not
// validate them.
#pragma once

#include "mirlib/support/Text.h"
#include <vector>

namespace mirls {

/// One top-level entity.
struct IREntity {
  enum EntityKind : uint8_t {
    Definition,  // define
    Declaration, // declare
    Global,      // @g = ...
    Metadata,    // !0 = ..., !llvm.dbg.cu = ...
    Type,        // %struct.S = type ...
    Other,       // target, attributes, comdats, module asm
  };

  EntityKind Kind = Other;
  StringRef Text;
  /// The name, including its sigil and quotes.
  StringRef Name;
  /// A definition's text between its braces.
  StringRef Body;
  /// A definition's labels, without colons, and its instructions, in order.
  std::vector<StringRef> Labels, Instructions;
  /// All `%x`, `@g` and `!7` tokens of the entity in source order, including
  /// Name.
  std::vector<StringRef> Names;
};

struct IRModule {
  std::vector<IREntity> Entities;
  /// The value of `target triple`, without quotes.
  StringRef Triple;
};

IRModule parseIR(StringRef Text);

} // namespace mirls
