#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

struct CompletionItem {
  enum ItemKind {
    Opcode,
    VirtualRegister,
    PhysicalRegister,
    /// Register classes, register banks and sub-register indices.
    Class,
    Type,
    /// Blocks, stack slots, globals and IR names.
    Symbol,
    Keyword,
    Key,
    Value,
    Skeleton,
  };

  ItemKind Kind = Value;
  std::string Label;
  std::string Detail;
  std::string Documentation;
  /// The text that replaces CompletionResult::ReplacementRange. If it is empty,
  /// Label is inserted.
  std::string InsertText;
  /// InsertText with placeholders in TextMate snippet syntax; empty if the item
  /// has no placeholders.
  std::string Snippet;
};

struct CompletionResult {
  /// The range from the start of the current word to the cursor.
  Range ReplacementRange;
  /// The items, sorted by descending relevance.
  std::vector<CompletionItem> Items;
  /// True if Items was truncated, so the client must repeat the request after
  /// the next character.
  bool IsIncomplete = false;
};

/// Returns the completion items at \p Pos. This uses only the target tables, so
/// it also works in a function that does not parse.
CompletionResult computeCompletions(const SourceFile &File, Position Pos,
                                    const AnalysisContext &Ctx);

} // namespace mirls
