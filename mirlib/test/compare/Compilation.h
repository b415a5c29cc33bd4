// One llc command of a test, as one side of a comparison runs it.
#pragma once

#include "mirlib/backend/Llc.h"
#include "mirlib/query/AnalysisContext.h"
#include "mirlib/test/compare/FunctionCode.h"
#include "mirlib/test/compare/PassDumps.h"

namespace mirls {

struct ComparisonSide {
  AnalysisContext Ctx;
  /// These follow the flags of each llc command.
  LlcFlags ExtraFlags;
};

/// Maps the index of each llc command in the test's script to its job. A
/// command is missing if its input cannot be produced. A file without an llc
/// command has one job, with the index 0, if its target is known.
std::map<size_t, LlcJob> collectLlcJobs(const SourceFile &File,
                                        const ComparisonSide &Side);

class Compilation {
public:
  /// Runs \p Job, which makes llc print assembly even if the test asks for an
  /// object file.
  Compilation(LlcJob Job, Backend &LLVM);

  const LlcResult &getResult() const { return Result; }
  bool isMIR() const;
  bool hasSameMajorVersion(const Compilation &Other) const {
    return StringRef(LLVM.getName()).split('.').first ==
           StringRef(Other.LLVM.getName()).split('.').first;
  }
  /// Empty if llc failed.
  ArrayRef<FunctionCode> getFunctions() const { return Functions; }
  const FunctionCode *findFunction(StringRef Name) const;

  /// Compiles again to an object file, to set each function's CodeBytes and
  /// StackBytes.
  void measureSizes();
  /// Compiles again, with dumps of \p Names. The result has their machine
  /// states and their last IR state, and is empty if llc fails.
  llvm::StringMap<FunctionStates> dumpMachinePasses(ArrayRef<StringRef> Names);
  /// Returns the IR states of \p Names before the pass \p FirstMachinePass.
  llvm::StringMap<FunctionStates> dumpIRPasses(ArrayRef<StringRef> Names,
                                               StringRef FirstMachinePass);

private:
  llvm::StringMap<FunctionStates> runWithDumps(LlcJob DumpJob,
                                               ArrayRef<StringRef> Names);

  LlcJob Job;
  Backend &LLVM;
  LlcResult Result;
  std::vector<FunctionCode> Functions;
  llvm::StringMap<size_t> FunctionIndexes;
};

} // namespace mirls
