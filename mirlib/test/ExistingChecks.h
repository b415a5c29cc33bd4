// Decides which of a test's directives the generated ones replace. Only
// directives for a function's name and body are replaced; all others are kept.
#pragma once

#include "mirlib/test/CheckLines.h"
#include "mirlib/test/CheckPlacement.h"
#include "mirlib/test/Directives.h"
#include "mirlib/test/UpdateOptions.h"

namespace mirls {

/// The output of one RUN line, and the command that checks it.
struct CheckedOutput {
  const FileCheckCommand *Check = nullptr;
  /// The output text, with the matches of the existing directives.
  const MatchedInput *FileCheckInput = nullptr;
  llvm::StringMap<FunctionPatterns> Functions;
};

/// LLVM's script replaces only the checks inside a document or a definition.
enum class CheckScope { InsideFunctions, WholeFile };

/// The directives that are kept next to one function's generated checks.
struct KeptChecks {
  /// The directives between the label and the body: those for YAML keys, and
  /// CHECK-NOTs.
  std::vector<OwnedDirective> LeadingChecks;
  /// The CHECK-NOTs after the body.
  std::vector<OwnedDirective> TrailingChecks;
  /// The lowest precision that subsumes the replaced directives.
  CheckPrecision Precision = CheckPrecision::Default;
};

struct ExistingChecks {
  /// The sorted lines of the replaced directives, and of the bare `;`
  /// separators between them.
  std::vector<uint32_t> ReplacedLines;
  llvm::StringMap<KeptChecks> KeptByFunction;
  /// The directives that match the IR section, and so must precede the first
  /// label.
  std::vector<OwnedDirective> ModuleChecks;
};

ExistingChecks classifyExistingChecks(const SourceFile &File,
                                      ArrayRef<CheckedOutput> Outputs,
                                      ArrayRef<CheckSite> Sites,
                                      const UpdateOptions &Options,
                                      CheckScope Scope);

} // namespace mirls
