#pragma once

#include "mirlib/backend/Bitcode.h"
#include "mirlib/backend/Describe.h"
#include "mirlib/backend/FileCheck.h"
#include "mirlib/backend/Inspect.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/backend/Load.h"
#include "mirlib/backend/Tool.h"
#include "mirlib/backend/Trace.h"
#include "mirlib/backend/TransformIR.h"
#include "tests/support/Fixture.h"

namespace mirls::test {

/// Forwards jobs to the embedded backend, and counts loaded functions, loaded
/// bytes and trace jobs.
struct CountingBackend : Backend {
  std::atomic<size_t> NumFunctionsLoaded = 0, NumBytesLoaded = 0,
                      NumTraceJobs = 0;

  std::string getName() override { return Delegate.getName(); }
  uint64_t getIdentityHash() override { return Delegate.getIdentityHash(); }
  bool hasExactTables() override { return Delegate.hasExactTables(); }
  std::string getStackCaptureError() override {
    return Delegate.getStackCaptureError();
  }
  std::vector<std::vector<StackFrame>>
  symbolizeAddresses(ArrayRef<CodeAddress> Addresses) override {
    return Delegate.symbolizeAddresses(Addresses);
  }
  DisassemblyResult disassembleBitcode(StringRef Bitcode) override {
    return Delegate.disassembleBitcode(Bitcode);
  }
  LoadResult runLoadJob(const LoadJob &Job) override {
    NumFunctionsLoaded += Job.Functions.size();
    NumBytesLoaded += Job.Text.size();
    return Delegate.runLoadJob(Job);
  }
  TraceResult runTraceJob(const TraceJob &Job) override {
    ++NumTraceJobs;
    return Delegate.runTraceJob(Job);
  }
  LlcResult runLlcJob(const LlcJob &Job) override {
    return Delegate.runLlcJob(Job);
  }
  ToolResult runToolJob(const ToolJob &Job) override {
    return Delegate.runToolJob(Job);
  }
  SymbolSizesResult readSymbolSizes(StringRef ObjectFile) override {
    return Delegate.readSymbolSizes(ObjectFile);
  }
  FileCheckResult runFileCheckJob(const FileCheckJob &Job) override {
    return Delegate.runFileCheckJob(Job);
  }
  std::shared_ptr<const NameList> getNames(NameKind Kind,
                                           StringRef Triple) override {
    return Delegate.getNames(Kind, Triple);
  }
  DescribeResult runDescribeJob(const DescribeJob &Job) override {
    return Delegate.runDescribeJob(Job);
  }
  InspectResult runInspectJob(const InspectJob &Job) override {
    return Delegate.runInspectJob(Job);
  }
  TransformIRResult runTransformIRJob(const TransformIRJob &Job) override {
    return Delegate.runTransformIRJob(Job);
  }

  Backend &Delegate = *getTestContext().LLVM;
};

} // namespace mirls::test
