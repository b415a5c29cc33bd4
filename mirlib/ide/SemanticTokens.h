#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

struct SemanticToken {
  enum TokenType : uint8_t {
    VirtualRegister,
    PhysicalRegister,
    Block,
    /// Stack slots, constants and jump tables.
    Slot,
    IRName,
    Global,
    Metadata,
    Opcode,
    /// Register classes, register banks and sub-register indices.
    Class,
    Type,
    Keyword,
    Number,
    Key,
    /// A directive whose prefix is enabled by a RUN line.
    CheckDirective,
    CheckVariable,
    LastType = CheckVariable,
  };

  Position Begin;
  /// The length in bytes. A token never spans lines.
  uint32_t Length = 0;
  TokenType Kind = Keyword;
  bool IsDefinition = false;
};

/// Returns the tokens on the lines of \p Lines, in source order. Tokens do not
/// overlap.
std::vector<SemanticToken> computeSemanticTokens(const SourceFile &File,
                                                 Range Lines);

} // namespace mirls
