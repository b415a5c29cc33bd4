// Computes a rename's edits to the MIR and the IR, excluding CHECK lines.
#pragma once

#include "mirlib/refactor/PrintedNames.h"
#include "mirlib/source/References.h"

namespace mirls {

struct NameEdits {
  std::vector<TextEdit> Edits;
  /// The function whose MIR and IR contain all the edits; null for a global.
  const Section *Function = nullptr;
  PrintedNames OutputNames;
  /// Whether LLVM's virtual register numbers change, which can affect its
  /// passes.
  bool ReordersRegisters = false;

  /// A change of number alone does not affect the output: LLVM renumbers on
  /// parsing.
  bool changesOutput() const {
    return ReordersRegisters || !OutputNames.Registers.empty() ||
           !OutputNames.OldName.empty();
  }
};

/// Returns the slice that a rename of \p Target replaces: `%bb.1.exit`, `@f`.
/// Fails if \p Target has no user-defined name.
llvm::Expected<StringRef> getRenamableText(Reference Target);

/// The sigil of \p NewName is optional. Fails if the name is invalid or already
/// in use.
llvm::Expected<NameEdits> computeNameEdits(const SourceFile &File,
                                           Reference Target, StringRef NewName);

} // namespace mirls
