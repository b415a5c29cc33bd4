// Parses the assembly in the last snapshot of a trace.
#pragma once

#include "mirlib/backend/Trace.h"

namespace mirls {

struct AsmLine {
  /// The line without indentation or comment, and with whitespace collapsed.
  std::string Text;
  /// The encoding in -show-mc-encoding format, such as `[0x20,0x00,A,A]`. Empty
  /// for a directive.
  std::string Encoding;
  std::optional<uint32_t> Latency;
  /// NoTag unless the line was emitted for a machine instruction.
  uint32_t Tag = NoTag;
  /// llc's comment on a spill or reload, such as "8-byte Folded Spill".
  std::string SpillComment;
  /// The zero-based line in the snapshot's text.
  uint32_t LineIndex = 0;

  bool isLabel() const { return StringRef(Text).ends_with(":"); }
  size_t getSizeInBytes() const {
    return Encoding.empty() ? 0 : llvm::count(Encoding, ',') + 1;
  }
  /// Returns text such as "8-byte Spill; [0x2e,0x95] 2 bytes, latency 1", or an
  /// empty string for a directive.
  std::string formatComment() const;
};

/// Parses the lines of \p Snapshot, omitting those that contain only a comment.
std::vector<AsmLine> readAssembly(const TraceSnapshot &Snapshot);

} // namespace mirls
