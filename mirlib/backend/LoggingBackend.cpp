#include "mirlib/backend/LoggingBackend.h"
#include "mirlib/backend/Bitcode.h"
#include "mirlib/backend/Describe.h"
#include "mirlib/backend/FileCheck.h"
#include "mirlib/backend/Inspect.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/backend/Load.h"
#include "mirlib/backend/Tool.h"
#include "mirlib/backend/Trace.h"
#include "mirlib/backend/TransformIR.h"
#include "mirlib/support/Log.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

namespace {

class LoggingBackend : public Backend {
public:
  explicit LoggingBackend(std::shared_ptr<Backend> Inner)
      : Inner(std::move(Inner)) {}

  std::string getName() override { return Inner->getName(); }
  uint64_t getIdentityHash() override { return Inner->getIdentityHash(); }
  bool hasExactTables() override { return Inner->hasExactTables(); }
  std::shared_ptr<const NameList> getNames(NameKind Kind,
                                           StringRef Triple) override {
    return Inner->getNames(Kind, Triple);
  }

  std::string getStackCaptureError() override {
    return Inner->getStackCaptureError();
  }
  std::vector<std::vector<StackFrame>>
  symbolizeAddresses(ArrayRef<CodeAddress> Addresses) override {
    return Inner->symbolizeAddresses(Addresses);
  }
  DisassemblyResult disassembleBitcode(StringRef Bitcode) override {
    return Inner->disassembleBitcode(Bitcode);
  }
  LoadResult runLoadJob(const LoadJob &Job) override {
    return runJob("load", &Backend::runLoadJob, Job);
  }
  LlcResult runLlcJob(const LlcJob &Job) override {
    return runJob("llc", &Backend::runLlcJob, Job);
  }
  FileCheckResult runFileCheckJob(const FileCheckJob &Job) override {
    return runJob("FileCheck", &Backend::runFileCheckJob, Job);
  }
  ToolResult runToolJob(const ToolJob &Job) override {
    const Stopwatch Timer;
    ToolResult Result = Inner->runToolJob(Job);
    writeLog(LogLevel::Verbose, "job " + Job.Program + "(" +
                                    llvm::join(Job.Arguments, " ") +
                                    "): " + Timer.formatElapsed());
    return Result;
  }
  SymbolSizesResult readSymbolSizes(StringRef ObjectFile) override {
    return Inner->readSymbolSizes(ObjectFile);
  }
  TraceResult runTraceJob(const TraceJob &Job) override {
    return runJob("trace", &Backend::runTraceJob, Job);
  }
  DescribeResult runDescribeJob(const DescribeJob &Job) override {
    return runJob("describe", &Backend::runDescribeJob, Job);
  }
  InspectResult runInspectJob(const InspectJob &Job) override {
    return runJob("inspect", &Backend::runInspectJob, Job);
  }
  TransformIRResult runTransformIRJob(const TransformIRJob &Job) override {
    return Inner->runTransformIRJob(Job);
  }

private:
  template <typename JobT, typename ResultT>
  ResultT runJob(StringRef Kind, ResultT (Backend::*Run)(const JobT &),
                 const JobT &Job) {
    const Stopwatch Timer;
    ResultT Result = (*Inner.*Run)(Job);
    writeLog(
        LogLevel::Verbose,
        "job " + Kind + "(" + llvm::join(Job.Flags.getArguments(), " ") +
            "): " + Timer.formatElapsed() +
            (Result.Failure ? ", " + Result.Failure->formatMessage() : ""));
    return Result;
  }

  const std::shared_ptr<Backend> Inner;
};

} // namespace

std::shared_ptr<Backend> createLoggingBackend(std::shared_ptr<Backend> Inner) {
  return std::make_shared<LoggingBackend>(std::move(Inner));
}

} // namespace mirls
