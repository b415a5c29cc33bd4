#include "cli/Batch.h"
#include "mirlib/ide/CrossReference.h"
#include "mirlib/query/InputFile.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/sandbox/ResourceLimits.h"
#include "llvm/Support/ThreadPool.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

class XrefCommand : public Command {
public:
  XrefCommand()
      : Command("xref", "List the lines that define or reference a name",
                "--refs %2 examples/riscv.mir") {}

  ExitStatus run() override;

private:
  cl::list<std::string> Paths{cl::Positional, cl::sub(Sub), cl::OneOrMore,
                              cl::desc("PATH...")};
  cl::opt<std::string> Defs{"defs", cl::sub(Sub), cl::value_desc("name"),
                            cl::desc("List the definitions of this name")};
  cl::opt<std::string> Refs{
      "refs", cl::sub(Sub), cl::value_desc("name"),
      cl::desc("List every reference to this name, definitions included")};
  cl::opt<std::string> FunctionName{"function", cl::sub(Sub),
                                    cl::value_desc("name"),
                                    cl::desc("Search only this function")};
  cl::opt<unsigned> Jobs{"j", cl::sub(Sub), cl::Prefix, cl::value_desc("N"),
                         cl::desc("Number of threads")};
};

} // namespace

ExitStatus XrefCommand::run() {
  if (Defs.getNumOccurrences() + Refs.getNumOccurrences() != 1)
    return reportError("specify either --defs NAME or --refs NAME");
  const bool DefinitionsOnly = Defs.getNumOccurrences();
  const CrossReferenceQuery Query{DefinitionsOnly ? Defs : Refs,
                                  DefinitionsOnly, FunctionName};
  if (llvm::Error Err = validateName(Query.Name))
    return reportError(std::move(Err));
  llvm::Expected<std::vector<std::string>> Files = expandPathArguments(Paths);
  if (!Files)
    return reportError(Files.takeError());

  // Only bitcode needs a worker.
  std::shared_ptr<Backend> LLVM;
  if (llvm::any_of(Paths, mayBeBitcodeFile))
    LLVM = std::make_shared<EmbeddedBackend>(1);
  llvm::DefaultThreadPool Threads(llvm::ThreadPoolStrategy{
      std::min(llvm::hardware_concurrency(Jobs).compute_thread_count(),
               getMaxJobCount())});
  std::vector<std::string> Listings(Files->size());
  ExitStatus Status =
      forEachFile(*Files, {.LLVM = LLVM, .Threads = &Threads},
                  [&](size_t I, const SourceFile::Ptr &File) {
                    std::vector<CrossReferenceRow> Rows =
                        findCrossReferences(*File, Query);
                    if (!Rows.empty())
                      Listings[I] = formatListing(File->getPath(), Query, Rows);
                    return llvm::Error::success();
                  });

  llvm::erase(Listings, "");
  llvm::outs() << escapeControlChars(llvm::join(Listings, "\n"));
  if (!Listings.empty() || Status != ExitSuccess)
    return Status;
  return reportNoMatch(formatv(
      "no {0} {1}{2}", DefinitionsOnly ? "definition of" : "reference to",
      Query.Name, FunctionName.empty() ? "" : " in " + FunctionName + "()"));
}

Command &createXrefCommand() { return *new XrefCommand; }

} // namespace mirls
