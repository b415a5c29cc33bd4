// Machine functions that are parsed for inspection, not for compilation.
#pragma once

#include "mirlib/backend/Load.h"
#include "selectors/embedded/codegen/Flags.h"
#include "selectors/embedded/codegen/Session.h"
#include "llvm/CodeGen/MachineModuleInfo.h"

namespace mirls {

/// Returns a handler that appends the parser's errors to \p Errors and
/// suppresses all other diagnostics.
std::unique_ptr<llvm::DiagnosticHandler>
createParserErrorCollector(std::vector<ParserError> &Errors);

/// For use in a worker.
class LoadedModule {
public:
  /// Parses the IR of \p Text, which must outlive this.
  LoadedModule(const LlcFlags &Flags, const std::string &Text);

  bool hasIR() const { return MMI.has_value(); }
  /// Returns the functions in source order. After an error, the last one may be
  /// incomplete.
  std::vector<llvm::MachineFunction *> parseFunctions();

  Session *getSession() { return &TheSession; }
  const std::string &getSetupError() const {
    return TheSession.getSetupError();
  }
  const std::vector<std::string> &getUnknownFlags() const {
    return Ignored.Unknown;
  }
  const std::vector<std::string> &getRejectedFlags() const {
    return Ignored.Rejected;
  }
  const std::vector<ParserError> &getErrors() const { return Errors; }

private:
  const IgnoredFlags &Ignored;
  std::vector<ParserError> Errors;
  Session TheSession;
  std::optional<llvm::MachineModuleInfo> MMI;
};

} // namespace mirls
