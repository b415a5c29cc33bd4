#pragma once

#include "mirlib/backend/Backend.h"
#include "llvm/ADT/StringMap.h"
#include <mutex>

namespace mirls {

class WorkerPool;

/// The backend that runs the LLVM linked into mirls, in worker processes. Each
/// job's method is defined in jobs/, next to its worker-side handler.
class EmbeddedBackend : public Backend {
public:
  /// Forks the zygote, so construct it early. \p JobCount is the typical number
  /// of concurrent jobs. The workers of the last \p CachedTargetCount target
  /// configurations are kept for later jobs.
  explicit EmbeddedBackend(unsigned JobCount, unsigned CachedTargetCount = 58);
  ~EmbeddedBackend() override;

  /// Call this first in main, after registering any additional target. It does
  /// not return in a process that mirls executed as its zygote.
  static void runZygoteIfRequested(int Argc, char **Argv);

  /// Terminates all child processes. Call it before an exit that runs no
  /// destructors.
  void terminateWorkers();

  std::string getName() override;
  uint64_t getIdentityHash() override;
  bool hasExactTables() override { return true; }

  DisassemblyResult disassembleBitcode(StringRef Bitcode) override;
  LoadResult runLoadJob(const LoadJob &Job) override;
  LlcResult runLlcJob(const LlcJob &Job) override;
  FileCheckResult runFileCheckJob(const FileCheckJob &Job) override;
  ToolResult runToolJob(const ToolJob &Job) override;
  SymbolSizesResult readSymbolSizes(StringRef ObjectFile) override;
  TraceResult runTraceJob(const TraceJob &Job) override;
  std::shared_ptr<const NameList> getNames(NameKind Kind,
                                           StringRef Triple) override;
  DescribeResult runDescribeJob(const DescribeJob &Job) override;
  InspectResult runInspectJob(const InspectJob &Job) override;
  TransformIRResult runTransformIRJob(const TransformIRJob &Job) override;
  std::string getStackCaptureError() override;
  std::vector<std::vector<StackFrame>>
  symbolizeAddresses(ArrayRef<CodeAddress> Addresses) override;

private:
  std::unique_ptr<WorkerPool> Pool;
  std::mutex NamesMutex;
  llvm::StringMap<std::shared_ptr<const NameList>> NameCache;
};

} // namespace mirls
