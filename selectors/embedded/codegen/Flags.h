// llc's command line, applied to a worker process.
#pragma once

#include "mirlib/backend/LlcFlags.h"
#include "llvm/Support/CommandLine.h"

namespace mirls {

/// The flags that the llc program declares itself, rather than its libraries.
struct LlcOptions {
  template <typename T> using Option = llvm::cl::opt<T>;

  Option<std::string> Triple{
      "mtriple", llvm::cl::desc("Override the target triple of the IR")};
  Option<char> OptLevel{
      "O", llvm::cl::desc("The optimization level, 0 to 3; 2 by default"),
      llvm::cl::Prefix, llvm::cl::init('2')};
  Option<std::string> Language{"x"};
  llvm::cl::list<std::string> RunPassArguments{
      "run-pass", llvm::cl::desc("Run only these passes, then print the MIR"),
      llvm::cl::CommaSeparated};
  Option<std::string> Passes{
      "passes",
      llvm::cl::desc(
          "Run this pipeline under the new pass manager, then print the MIR")};
  llvm::cl::alias PassesAlias{"p", llvm::cl::aliasopt(Passes),
                              llvm::cl::desc("Alias for -passes")};
  Option<bool> NewPassManager{"enable-new-pm"};
  Option<bool> DebugPassManager{"debug-pass-manager"};
  Option<bool> DisableVerify{"disable-verify"};
  Option<bool> VerifyEach{"verify-each"};
  Option<bool> DisableSimplifyLibCalls{"disable-simplify-libcalls"};
  Option<bool> DiscardValueNames{"discard-value-names"};
  Option<bool> ShowEncoding{"show-mc-encoding"};
  Option<bool> AsmVerbose{"asm-verbose", llvm::cl::init(true)};
  Option<bool> PreserveComments{"preserve-as-comments", llvm::cl::init(true)};
  Option<unsigned> AsmVariant{"output-asm-variant"};
  llvm::cl::list<std::string> PrinterOptions{"M"};
  Option<bool> DwarfDirectory{"dwarf-directory", llvm::cl::init(true)};
  Option<std::string> SplitDwarfFile{"split-dwarf-file"};
  Option<std::string> BinutilsVersion{"binutils-version"};

  /// The passes of -run-pass, without empty items.
  std::vector<std::string> getRunPasses() const;
};

LlcOptions &getLlcOptions();

/// The WorkerJob::SharingKey of a job that creates no TargetMachine and sets no
/// flag.
inline constexpr uint64_t TargetIndependentKey = 0;

/// The WorkerJob::SharingKey of a job that parses \p Text with \p Flags and
/// runs no pass: equal only if the flags and the triple are.
uint64_t getLoadSharingKey(const LlcFlags &Flags, StringRef Text = "");

/// The flags that applyFlags() did not apply.
struct IgnoredFlags {
  std::vector<std::string> Unknown;
  /// The flags whose values LLVM rejected.
  std::vector<std::string> Rejected;
};

/// Sets \p Flags for the lifetime of this worker. Later calls in the same
/// worker, which must pass equal flags, only return the same result.
const IgnoredFlags &applyFlags(const LlcFlags &Flags);

} // namespace mirls
