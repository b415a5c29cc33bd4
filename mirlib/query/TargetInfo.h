// LLVM's tables for the subtarget of a file, fetched once and cached. They do
// not depend on the file's functions, so they are also available while a
// function is incomplete.
#pragma once

#include "mirlib/backend/Describe.h"
#include "mirlib/index/ControlFlow.h"
#include "mirlib/query/AnalysisContext.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

class TableGenRecords;
struct TableGenFacts;
struct TableGenTarget;

/// A TargetDescription with lookup by name. Thread-safe.
class TargetTables : public TargetDescription {
public:
  explicit TargetTables(TargetDescription Description);

  // These lookups return null if the target does not define the name. Register
  // names have no `$` prefix.
  const RegisterDescription *findRegister(StringRef Name) const;
  const ClassDescription *findClass(StringRef Name) const;
  const BankDescription *findBank(StringRef Name) const;
  const SubRegisterIndexDescription *findSubRegisterIndex(StringRef Name) const;
  const MaskDescription *findMask(StringRef Name) const;
  const KeyDescription *findKey(StringRef Path) const;

  /// Returns whether the name of \p Register combines the names of several
  /// registers: true for `x0_x1`, false for `f8_d`.
  bool isTuple(const RegisterDescription &Register) const {
    return TupleFlags[getRegisterIndex(Register)];
  }
  uint32_t getRegisterIndex(const RegisterDescription &Register) const {
    return &Register - Registers.data();
  }

private:
  llvm::StringMap<uint32_t> RegistersByName;
  std::vector<bool> TupleFlags;
};

/// Provides the target tables for the first configuration of a file. The
/// constructor runs no backend job. If the file has no target, every result is
/// empty. Not thread-safe.
///
/// With an external llc and a checkout, the tables come from the checkout's .td
/// files. With the embedded LLVM, only the operand names do, and only once
/// those files have been parsed for another request.
class TargetInfo {
public:
  /// \p Ctx must outlive this object. Returned pointers and references are
  /// valid only during this object's lifetime.
  TargetInfo(const SourceFile &File, const AnalysisContext &Ctx);

  const TargetTables &getTables() const;
  const TargetTables &getEmbeddedTables() const;
  const NameList &getNames(NameKind Kind) const;

  /// Returns null if the target has no opcode named \p Name.
  const OpcodeDescription *findOpcode(StringRef Name) const;
  /// Caches the descriptions of \p OpcodeNames for findOpcode(), using at most
  /// one backend job.
  void fetchOpcodes(ArrayRef<StringRef> OpcodeNames) const;

  ControlFlow computeControlFlow(const Body &FunctionBody) const;
  /// Returns whether computeControlFlow() can run without a backend job.
  bool isControlFlowCached(const Body &FunctionBody) const;

  /// Returns the passes and flags of llc, which do not depend on the target.
  const DescribeResult &getCommandLineInfo() const;

  /// See findCheckout().
  TableGenTarget
  findTableGenTarget(ArrayRef<std::string> WorkspaceDirectories = {}) const;
  /// Returns the records that the tables come from, or null.
  const TableGenRecords *getCheckoutRecords() const;
  /// Returns the reason why the tables do not reflect the current .td files, or
  /// an empty string.
  StringRef getCheckoutError() const;

  /// Returns the flags that select the subtarget.
  const LlcFlags &getSubtargetFlags() const { return Flags; }

private:
  struct OpcodeCache;

  const TableGenFacts &getCheckoutFacts() const;
  const OpcodeDescription *findEmbeddedOpcode(StringRef Name) const;

  std::vector<std::string>
  findUncachedOpcodes(ArrayRef<StringRef> OpcodeNames) const;

  const AnalysisContext &Ctx;
  std::string FilePath, Triple;
  /// Only the flags that select the subtarget.
  LlcFlags Flags;
  std::shared_ptr<const OpcodeCache> Opcodes;
  mutable std::shared_ptr<const TargetTables> Tables, EmbeddedTables;
  mutable std::shared_ptr<const TableGenFacts> Facts;
  mutable llvm::StringMap<OpcodeDescription> MergedOpcodes;
  mutable std::shared_ptr<const DescribeResult> CommandLine;
  mutable std::map<NameKind, std::shared_ptr<const NameList>> Names;
};

} // namespace mirls
