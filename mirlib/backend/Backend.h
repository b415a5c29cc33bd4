// The interface through which mirlib uses LLVM. Each job and its result are
// plain data, declared in a separate header in this directory.
#pragma once

#include "mirlib/backend/Names.h"
#include "mirlib/backend/Stacks.h"
#include <memory>

namespace mirls {

struct DescribeJob;
struct DescribeResult;
struct DisassemblyResult;
struct FileCheckJob;
struct FileCheckResult;
struct InspectJob;
struct InspectResult;
struct LlcJob;
struct LlcResult;
struct LoadJob;
struct LoadResult;
struct SymbolSizesResult;
struct ToolJob;
struct ToolResult;
struct TraceJob;
struct TraceResult;
struct TransformIRJob;
struct TransformIRResult;

/// Every method is thread-safe, blocks until the job completes or times out,
/// and returns normally if LLVM crashes or hangs.
class Backend {
public:
  virtual ~Backend() = default;

  /// Returns the display name, such as "LLVM 22.1.8".
  virtual std::string getName() = 0;
  /// Returns a hash that is part of every cache key. It changes whenever the
  /// results may change.
  virtual uint64_t getIdentityHash() = 0;
  /// Returns false if getNames(), runDescribeJob() and runInspectJob() use a
  /// different LLVM than the other jobs. In that case, do not base diagnostics
  /// on their results.
  virtual bool hasExactTables() = 0;

  virtual DisassemblyResult disassembleBitcode(StringRef Bitcode) = 0;
  virtual LoadResult runLoadJob(const LoadJob &Job) = 0;
  virtual LlcResult runLlcJob(const LlcJob &Job) = 0;
  virtual FileCheckResult runFileCheckJob(const FileCheckJob &Job) = 0;
  virtual TraceResult runTraceJob(const TraceJob &Job) = 0;

  /// \p Triple is the result of Configuration::getTriple(). Returns an empty
  /// list, never null, for an unknown target. The result is cached.
  virtual std::shared_ptr<const NameList> getNames(NameKind Kind,
                                                   StringRef Triple = "") = 0;
  virtual DescribeResult runDescribeJob(const DescribeJob &Job) = 0;
  virtual InspectResult runInspectJob(const InspectJob &Job) = 0;

  virtual ToolResult runToolJob(const ToolJob &Job) = 0;
  virtual SymbolSizesResult readSymbolSizes(StringRef ObjectFile) = 0;
  /// Always uses the embedded LLVM.
  virtual TransformIRResult runTransformIRJob(const TransformIRJob &Job) = 0;

  /// Returns why TraceJob::StackDepth has no effect, or an empty string.
  virtual std::string getStackCaptureError() = 0;
  /// Returns the frames at each of \p Addresses: the inlined functions,
  /// innermost first, then the function that contains it. An address without a
  /// symbol has none.
  virtual std::vector<std::vector<StackFrame>>
  symbolizeAddresses(ArrayRef<CodeAddress> Addresses) = 0;
};

} // namespace mirls
