// Predicts from the source text how an edit changes the names that LLVM prints.
#pragma once

#include "mirlib/test/NegativeChecks.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

struct PrintedNames {
  /// The new spellings, indexed by function, then by old spelling: `%3`.
  llvm::StringMap<llvm::StringMap<std::string>> Registers;
  /// Each function's register count before and after the edit. LLVM numbers the
  /// registers that a pass creates starting at that count.
  llvm::StringMap<std::pair<size_t, size_t>> RegisterCounts;
  /// The old and new IR name, without sigil, and the function that it is local
  /// to.
  std::string OldName, NewName, Scope;

  /// Records each register that LLVM prints differently in \p NewDoc, whose
  /// instructions must have the same register operands as those of \p OldDoc.
  void compareRegisters(const Document &OldDoc, const Document &NewDoc);

  std::vector<ChangedName> getChangedNames() const;

  /// Appends the edits for the names in \p Text, a literal part of \p
  /// Directive.
  void rewriteNames(const OwnedDirective &Directive, StringRef Text,
                    std::vector<TextEdit> &Edits) const;

private:
  /// Returns the new spelling of \p Register in \p Function, or an empty string
  /// if it is unchanged.
  std::string findNewRegister(StringRef Function, StringRef Register) const;
};

} // namespace mirls
