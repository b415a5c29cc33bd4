// The arguments that `expand` and `why` share: a file's functions, and how far
// to lower them.
#pragma once

#include "cli/ExpandTask.h"

namespace mirls {

/// FILE[:LINE], --to, --selector, --function and the AnalysisOptions.
class ExpandOptions {
public:
  explicit ExpandOptions(llvm::cl::SubCommand &Sub);

  /// Returns a request with the values of --to and --selector.
  llvm::Expected<TraceRequest> parseTraceRequest() const;
  /// Sets the members of \p Task other than Request, which must be set, and
  /// Config. Task.Functions may become empty.
  llvm::Error loadFunctions(ExpandTask &Task) const;
  /// Sets Task.Config, and replaces each function by the form that the passes
  /// start from.
  static llvm::Error configureTask(ExpandTask &Task);

  bool hasStage() const { return StageName.getNumOccurrences(); }
  bool selectsWholeFile(const ExpandTask &Task) const {
    return !Task.Line && FunctionName.empty();
  }
  /// Reports that Task.Functions is empty.
  ExitStatus reportNoFunction(const ExpandTask &Task) const;

private:
  llvm::Error readFile(ExpandTask &Task) const;
  llvm::Error selectFunctions(ExpandTask &Task) const;

  llvm::cl::opt<std::string> FileAndLine, StageName, SelectorName, FunctionName;
  AnalysisOptions Options;
};

} // namespace mirls
