// The jobs that run a RUN line's programs other than llc and FileCheck, and
// that read an object file.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include "mirlib/support/LLVM.h"
#include <atomic>
#include <map>
#include <optional>
#include <vector>

namespace mirls {

enum class ToolKind {
  /// A program of the operating system, such as sed.
  System,
  /// A test utility of LLVM whose behavior does not depend on the version.
  LLVMUtility,
  /// A program that must belong to the same build as llc.
  LLVMTool,
};

/// Returns std::nullopt unless a ToolJob may run \p Program.
std::optional<ToolKind> getToolKind(StringRef Program);

/// Maps a relative path to the file's contents. A path that ends in `/` is a
/// directory.
using ToolFiles = std::map<std::string, std::string>;

/// In ToolJob::Arguments, this is replaced by the directory that contains
/// ToolJob::Files.
inline constexpr llvm::StringLiteral ToolDirectoryPlaceholder =
    "/mirls-tool-directory";

struct ToolJob {
  /// A name that getToolKind() accepts.
  std::string Program;
  std::vector<std::string> Arguments;
  std::string Stdin;
  ToolFiles Files;
  /// Relative, as the paths in Files are.
  std::string WorkingDirectory;
  /// The name of the directory of Files in the program's text output.
  std::string DisplayDirectory;
  /// True for the redirection `2>&1`.
  bool MergeStderr = false;
  const std::atomic<bool> *CancelFlag = nullptr;
};

struct ToolResult {
  int ExitCode = 0;
  std::string Stdout, Stderr;
  /// The files that the program created or modified.
  ToolFiles WrittenFiles;
  /// If not empty, the result may differ from that of an unconfined program.
  /// The phrase completes "RUN line N ...".
  std::string UnsupportedReason;
  std::optional<JobFailure> Failure;
};

struct SymbolSizesResult {
  /// Maps the name of each defined symbol to its size in bytes. Where the
  /// format records no size, it is the distance to the next symbol.
  std::map<std::string, uint64_t> Sizes;
  std::optional<JobFailure> Failure;
};

} // namespace mirls
