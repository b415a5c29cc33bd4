// Processes many files in parallel, and reports the results in file name order.
#pragma once

#include "cli/Command.h"

namespace mirls {

// The extensions of the files that a command takes from a directory.
inline constexpr StringRef MirExtensions[] = {".mir"};
inline constexpr StringRef TestExtensions[] = {".mir", ".ll"};

/// Returns the files that the PATH arguments \p Paths specify. Fails if there
/// are none.
llvm::Expected<std::vector<std::string>>
expandPathArguments(ArrayRef<std::string> Paths,
                    ArrayRef<StringRef> Extensions = MirExtensions);

struct Batch {
  AnalysisContext Ctx;
  std::vector<std::string> Files;
};

/// Starts the workers, and then expands \p Paths.
llvm::Expected<Batch>
startBatch(const AnalysisOptions &Options, ArrayRef<std::string> Paths,
           ArrayRef<StringRef> Extensions = MirExtensions);

/// Reads each of \p Files and calls \p ProcessFile on it, in parallel, with a
/// progress bar on a terminal. Read errors and the errors that \p ProcessFile
/// returns are printed afterwards, in order, and make the result ExitFailure.
///
/// \p PrintResult is called once for each file, by one thread at a time: on a
/// terminal when the file is done, and otherwise when all earlier files are
/// too.
ExitStatus forEachFile(
    ArrayRef<std::string> Files, const AnalysisContext &Ctx,
    llvm::function_ref<llvm::Error(size_t Index, const SourceFile::Ptr &)>
        ProcessFile,
    llvm::function_ref<void(size_t Index)> PrintResult = nullptr);

/// Whether to write a file's new text or to print a diff.
enum class RewriteMode { InPlace, Diff };

/// Writes \p NewText to the file unless \p Mode is Diff. Returns the text to
/// print: the diff, or \p NewText if the file is standard input.
llvm::Expected<std::string>
writeOrDiffFile(const SourceFile &OldFile, StringRef NewText, RewriteMode Mode);

/// Prints \p Text; escapes its control characters only if \p OS is a terminal.
void printData(StringRef Text, llvm::raw_ostream &OS = llvm::outs());

/// Flushes standard output, then prints each of \p Notes to standard error with
/// the prefix \p Path.
void printNotes(StringRef Path, ArrayRef<std::string> Notes);

} // namespace mirls
