#include "cli/Batch.h"
#include "cli/FileGroups.h"
#include "cli/Progress.h"
#include "cli/RewriteJournal.h"
#include "mirlib/query/InputFile.h"
#include "mirlib/support/Diff.h"
#include "mirlib/support/Files.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static std::string formatProgressBar(size_t CompletedCount, size_t TotalCount) {
  constexpr size_t Width = 30;
  const size_t FilledWidth = CompletedCount * Width / TotalCount;
  return formatv("[{0}{1}] {2}/{3}", std::string(FilledWidth, '='),
                 std::string(Width - FilledWidth, ' '), CompletedCount,
                 TotalCount);
}

llvm::Expected<std::vector<std::string>>
expandPathArguments(ArrayRef<std::string> Paths,
                    ArrayRef<StringRef> Extensions) {
  llvm::Expected<std::vector<std::string>> Files = findFiles(Paths, Extensions);
  if (Files && Files->empty())
    return llvm::createStringError("no " + llvm::join(Extensions, " or ") +
                                   " file in " + llvm::join(Paths, ", "));
  return Files;
}

llvm::Expected<Batch> startBatch(const AnalysisOptions &Options,
                                 ArrayRef<std::string> Paths,
                                 ArrayRef<StringRef> Extensions) {
  Batch NewBatch;
  if (llvm::Error Err = Options.createContext().moveInto(NewBatch.Ctx))
    return Err;
  if (llvm::Error Err =
          expandPathArguments(Paths, Extensions).moveInto(NewBatch.Files))
    return Err;
  return NewBatch;
}

ExitStatus
forEachFile(ArrayRef<std::string> Files, const AnalysisContext &Ctx,
            llvm::function_ref<llvm::Error(size_t, const SourceFile::Ptr &)>
                ProcessFile,
            llvm::function_ref<void(size_t)> PrintResult) {
  std::vector<std::string> ErrorMessages(Files.size());
  {
    ProgressLine Progress;
    std::atomic<size_t> CompletedCount = 0;
    std::vector<bool> IsCompleted(Files.size());
    size_t NextIndexToPrint = 0;
    auto PrintCompletedResults = [&](size_t Index) {
      if (llvm::outs().is_displayed())
        return PrintResult(Index);
      IsCompleted[Index] = true;
      while (NextIndexToPrint < Files.size() && IsCompleted[NextIndexToPrint])
        PrintResult(NextIndexToPrint++);
    };
    auto ProcessIndex = [&](size_t I) {
      llvm::Expected<SourceFile::Ptr> File = readInputFile(Files[I], Ctx);
      if (llvm::Error Err = File ? ProcessFile(I, *File) : File.takeError()) {
        ErrorMessages[I] = toString(std::move(Err));
        if (!StringRef(ErrorMessages[I]).starts_with(Files[I] + ":"))
          ErrorMessages[I].insert(0, Files[I] + ": ");
      }
      if (PrintResult)
        Progress.suspend([&] { PrintCompletedResults(I); });
      Progress.update(formatProgressBar(++CompletedCount, Files.size()));
    };
    // Results that are printed in order must also be computed in order.
    if (PrintResult) {
      Ctx.parallelFor(Files.size(), ProcessIndex);
    } else {
      const auto Groups = groupFilesByTarget(Files, Ctx);
      Ctx.parallelFor(Groups.size(), [&](size_t I) {
        llvm::for_each(Groups[I], ProcessIndex);
      });
    }
  }
  ExitStatus Status = ExitSuccess;
  for (const std::string &Err : ErrorMessages)
    if (!Err.empty())
      Status = reportError(Err);
  return Status;
}

llvm::Expected<std::string> writeOrDiffFile(const SourceFile &OldFile,
                                            StringRef NewText,
                                            RewriteMode Mode) {
  const std::string OldText = OldFile.getText();
  if (Mode == RewriteMode::Diff)
    return formatUnifiedDiff(OldText, NewText, OldFile.getPath(),
                             OldFile.getPath());
  if (OldFile.getPath() == "-")
    return NewText.str();
  if (OldText != NewText && OldFile.isDisassembly())
    return llvm::createStringError(
        "cannot rewrite bitcode; convert it to a .ll file with llvm-dis");
  if (OldText != NewText)
    if (llvm::Error Err =
            rewriteAndRecordFile(OldFile.getPath(), OldText, NewText))
      return Err;
  return "";
}

void printData(StringRef Text, llvm::raw_ostream &OS) {
  if (OS.is_displayed())
    OS << escapeControlChars(Text);
  else
    OS << Text;
}

void printNotes(StringRef Path, ArrayRef<std::string> Notes) {
  llvm::outs().flush();
  for (const std::string &Note : Notes)
    llvm::errs() << escapeControlChars(formatv("{0}: {1}\n", Path, Note).str());
}

} // namespace mirls
