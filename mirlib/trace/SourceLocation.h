// The location in the user's source program that a file's own debug information
// gives an instruction of the output.
#pragma once

#include "mirlib/trace/FunctionTrace.h"

namespace mirls {

struct SourceLocation {
  /// The `filename` of the scope's DIFile, and its `directory`.
  std::string File, Directory;
  /// One-based. Column is 0 if it is unknown.
  uint32_t Line = 0, Column = 0;
  /// The enclosing function, which may have been inlined.
  std::string Function;
};

/// A location, followed by the calls that it was inlined at, innermost first.
using InliningChain = SmallVector<SourceLocation, 1>;

/// Reads the metadata of one file, which must outlive it.
class DebugLocationReader {
public:
  explicit DebugLocationReader(const SourceFile &File);

  bool hasDebugInfo() const { return !NodesByName.empty(); }
  /// Returns the location of the origin of instruction \p Index of \p Code or,
  /// if that has none, the one that LLVM gave the instruction. The result is
  /// empty if there is neither.
  InliningChain findLocation(const FunctionTrace &Trace, const Listing &Code,
                             uint32_t Index) const;

private:
  InliningChain readInstrLocation(const FunctionTrace &Trace,
                                  Origin Source) const;
  SourceLocation readLocation(StringRef Node) const;
  StringRef resolveNode(StringRef Reference) const;

  /// Maps `!7` to the text of its specialized node, from `!DI` on.
  llvm::DenseMap<StringRef, StringRef> NodesByName;
};

} // namespace mirls
