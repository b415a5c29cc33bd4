#include "cli/Batch.h"
#include "mirlib/refactor/Simplify.h"
#include "llvm/ADT/StringExtras.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

class SimplifyCommand : public Command {
public:
  SimplifyCommand()
      : Command("simplify", "Shorten MIR tests without changing their code",
                "examples/load.mir --diff") {}

  ExitStatus run() override;

private:
  llvm::Expected<SimplifyOptions> parseCleanUpOptions() const;

  cl::list<std::string> Paths{cl::Positional, cl::sub(Sub), cl::OneOrMore,
                              cl::desc("FILE...")};
  cl::opt<bool> ShowDiff{
      "diff", cl::sub(Sub),
      cl::desc("Print the changes as a diff, without applying them")};
  cl::list<std::string> EnabledCleanUps{
      "only", cl::sub(Sub), cl::CommaSeparated, cl::value_desc("clean-up,..."),
      cl::desc("Apply only these clean-ups")};
  cl::list<std::string> DisabledCleanUps{
      "skip", cl::sub(Sub), cl::CommaSeparated, cl::value_desc("clean-up,..."),
      cl::desc("Skip these clean-ups")};
  AnalysisOptions Options{Sub};
};

} // namespace

llvm::Expected<SimplifyOptions> SimplifyCommand::parseCleanUpOptions() const {
  std::vector<StringRef> Names;
  for (CleanUp Kind : AllCleanUps)
    Names.push_back(getCleanUpName(Kind));
  for (const auto *Option : {&EnabledCleanUps, &DisabledCleanUps})
    for (const std::string &Name : *Option)
      if (!llvm::is_contained(Names, Name))
        return llvm::createStringError(
            formatv("unknown clean-up '{0}': expected one of {1}", Name,
                    llvm::join(Names, ", ")));
  SimplifyOptions SimplifyOpts = {.CleanUps = {}};
  for (auto [Kind, Name] : llvm::zip_equal(AllCleanUps, Names))
    if (!llvm::is_contained(DisabledCleanUps, Name) &&
        (EnabledCleanUps.empty() || llvm::is_contained(EnabledCleanUps, Name)))
      SimplifyOpts.CleanUps.push_back(Kind);
  return SimplifyOpts;
}

static std::string describeChange(const SourceFile &OldFile,
                                  const SourceFile &NewFile) {
  const size_t OldLineCount = OldFile.getEndPosition().Line,
               NewLineCount = NewFile.getEndPosition().Line;
  if (OldLineCount == NewLineCount)
    return "simplified";
  return formatv("simplified from {0} to {1}", OldLineCount,
                 formatCount(NewLineCount, "line"));
}

ExitStatus SimplifyCommand::run() {
  llvm::Expected<SimplifyOptions> SimplifyOpts = parseCleanUpOptions();
  if (!SimplifyOpts)
    return reportError(SimplifyOpts.takeError());
  llvm::Expected<Batch> Inputs = startBatch(Options, Paths);
  if (!Inputs)
    return reportError(Inputs.takeError());

  std::vector<std::string> Outputs(Inputs->Files.size());
  std::vector<std::vector<std::string>> Notes(Inputs->Files.size());
  const ExitStatus Status = forEachFile(
      Inputs->Files, Inputs->Ctx,
      [&](size_t I, const SourceFile::Ptr &File) -> llvm::Error {
        if (llvm::Error Err =
                getConfigurations(*File, Inputs->Ctx.UserOverrides).takeError())
          return Err;
        if (!Inputs->Ctx.UserOverrides.empty() &&
            !File->getTestScript().RunLines.empty())
          return llvm::createStringError(
              "a test must pass as it is written, so --run, --mtriple, --mcpu "
              "and --mattr apply only to a file without RUN lines");
        SimplifyResult Result;
        if (llvm::Error Err =
                simplifyTest(File, Inputs->Ctx, *SimplifyOpts).moveInto(Result))
          return Err;
        if (llvm::Error Err = writeOrDiffFile(*File, Result.File->getText(),
                                              ShowDiff ? RewriteMode::Diff
                                                       : RewriteMode::InPlace)
                                  .moveInto(Outputs[I]))
          return Err;
        Notes[I] = std::move(Result.Notes);
        if (Result.File != File && !ShowDiff)
          Notes[I].insert(Notes[I].begin(),
                          describeChange(*File, *Result.File));
        return llvm::Error::success();
      });

  for (auto [Path, Output, FileNotes] :
       llvm::zip_equal(Inputs->Files, Outputs, Notes)) {
    printData(Output);
    printNotes(Path, FileNotes);
  }
  return Status;
}

Command &createSimplifyCommand() { return *new SimplifyCommand; }

} // namespace mirls
