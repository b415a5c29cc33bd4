// Compares an IR instruction or a generic instruction with the source of a
// TableGen pattern.
#pragma once

#include "mirlib/backend/TableGen.h"

namespace mirls {

class SourceOperation {
public:
  static SourceOperation parseIRInstruction(StringRef Text);
  static SourceOperation parseGenericInstruction(StringRef Text);

  bool isKnown() const { return !Names.empty(); }
  /// Returns whether this operation can be the root of \p Pattern, which must
  /// state its root.
  bool matchesRoot(const TableGenPattern &Pattern) const;
  /// Like matchesRoot(), but also true if \p Pattern does not state its root,
  /// or has one that only combining and lowering create, such as `sext_inreg`.
  bool canBecomeRoot(const TableGenPattern &Pattern) const;
  /// Returns whether \p Pattern states the type of this operation's result, or
  /// of the value that it stores.
  bool matchesType(const TableGenPattern &Pattern) const;

private:
  bool IsGeneric = false;
  /// The generic opcodes, or the SDNode records, that it is selected as.
  std::vector<std::string> Names;
  /// The intrinsic as a record name, but with its type suffixes.
  std::string Intrinsic;
  /// The name of a ValueType record. If IsGeneric, its element is an integer.
  std::string Type;
};

} // namespace mirls
