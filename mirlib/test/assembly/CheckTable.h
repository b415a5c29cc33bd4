// The patterns that each FileCheck prefix can check for each function, and the
// CHECK lines that update_llc_test_checks.py writes for them.
#pragma once

#include "mirlib/test/UpdateOptions.h"
#include "mirlib/test/assembly/AssemblyDialect.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

/// The lines that check one function with one prefix, without `; `.
struct PrefixChecks {
  StringRef Prefix;
  std::vector<std::string> Lines;
};

class CheckTable {
public:
  explicit CheckTable(const UpdateOptions &Options) : Options(Options) {}

  // These methods add the output that \p Check reads, and return the number of
  // functions in it. One table holds only one kind of output.
  size_t addAssembly(const FileCheckCommand &Check, StringRef Output,
                     AssemblyDialect Dialect);
  size_t addMIR(const FileCheckCommand &Check, StringRef Output);

  ArrayRef<const FileCheckCommand *> getCommands() const { return Commands; }
  /// Returns the functions of \p Prefix in the order of llc's output.
  ArrayRef<StringRef> getFunctionNames(StringRef Prefix) const {
    return Prefixes.at(Prefix).FunctionOrder;
  }
  /// Whether \p Check reads \p Function, but shares each of its prefixes with a
  /// command that reads other code for it.
  bool hasConflict(const FileCheckCommand &Check, StringRef Function) const;

  /// Selects for each command the first of its prefixes that has no conflict.
  /// Call it in file order, because it defines variables at their first use.
  std::vector<PrefixChecks> generateChecks(StringRef Function);
  /// Returns no lines if \p Prefix has a conflict for \p Function.
  PrefixChecks generateChecks(StringRef Function, StringRef Prefix,
                              ArrayRef<std::string> EarlierPrefixes = {});

private:
  /// Each string holds one pattern per line.
  struct FunctionPatternText {
    std::string Exact;
    /// Used if it is equal for two outputs whose Exact is not.
    std::string Relaxed;
  };
  struct PrefixEntry {
    /// std::nullopt is a conflict.
    llvm::StringMap<std::optional<FunctionPatternText>> Functions;
    std::vector<StringRef> FunctionOrder;
    llvm::StringSet<> DefinedVariables;
    bool HasEarlierOutput = false;
  };

  void addFunction(const FileCheckCommand &Check, StringRef Name,
                   const FunctionPatternText &Patterns);
  void finishOutput(const FileCheckCommand &Check);
  bool isInEveryPrefix(const FileCheckCommand &Check, StringRef Function) const;
  std::string replaceEnumValues(StringRef Pattern, StringRef Prefix,
                                ArrayRef<std::string> EarlierPrefixes);

  const UpdateOptions &Options;
  bool HoldsMIR = false;
  std::vector<const FileCheckCommand *> Commands;
  llvm::StringMap<PrefixEntry> Prefixes;
  /// Maps each variable stem, and then each enum value, to a 1-based number.
  llvm::StringMap<llvm::StringMap<size_t>> VariableNumbers;
};

} // namespace mirls
