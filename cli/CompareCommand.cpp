#include "cli/Batch.h"
#include "cli/report/CompareReport.h"
#include "mirlib/test/compare/SideOptions.h"
#include "selectors/external/ExternalBackend.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

enum class CompareFormat { Text, Json, Markdown };

class CompareCommand : public Command {
public:
  CompareCommand()
      : Command("compare",
                "Compare the code that two compilers, or two sets "
                "of flags, generate for tests",
                "examples/scale.ll --after-flags=-mattr=-zba") {}

  ExitStatus run() override;

private:
  cl::list<std::string> Paths{cl::Positional, cl::sub(Sub), cl::OneOrMore,
                              cl::desc("PATH...")};
  cl::opt<std::string> BeforeLlc{
      "before", cl::sub(Sub), cl::value_desc("llc"),
      cl::desc("The first compiler (default: the LLVM in use)")};
  cl::opt<std::string> AfterLlc{
      "after", cl::sub(Sub), cl::value_desc("llc"),
      cl::desc("The second compiler (default: the LLVM in use)")};
  cl::opt<std::string> BeforeFlags{
      "before-flags", cl::sub(Sub), cl::value_desc("flags"),
      cl::desc("Additional llc flags for the first compiler")};
  cl::opt<std::string> AfterFlags{
      "after-flags", cl::sub(Sub), cl::value_desc("flags"),
      cl::desc("Additional llc flags for the second compiler")};
  cl::opt<CompareFormat> OutputFormat{
      "format", cl::sub(Sub), cl::desc("Output format"),
      cl::values(
          clEnumValN(CompareFormat::Text, "text", "Human-readable text"),
          clEnumValN(CompareFormat::Json, "json", "Machine-readable JSON"),
          clEnumValN(CompareFormat::Markdown, "markdown",
                     "A summary for a code review"))};
  AnalysisOptions Options{Sub};
};

} // namespace

static llvm::Expected<ComparisonSide>
createComparisonSide(const AnalysisContext &Ctx, const std::string &LlcPath,
                     const cl::opt<std::string> &FlagsOption) {
  ComparisonSide Side{Ctx, {}};
  if (!LlcPath.empty()) {
    auto Llc = std::make_shared<ExternalBackend>(LlcPath, Ctx.LLVM);
    if (std::string Message = Llc->getSetupError(); !Message.empty())
      return llvm::createStringError(Message);
    Side.Ctx.LLVM = std::move(Llc);
  }
  if (llvm::Error Err =
          parseSideFlags("--" + FlagsOption.ArgStr, FlagsOption, *Ctx.LLVM)
              .moveInto(Side.ExtraFlags))
    return Err;
  return Side;
}

ExitStatus CompareCommand::run() {
  llvm::Expected<Batch> Inputs = startBatch(Options, Paths, TestExtensions);
  if (!Inputs)
    return reportError(Inputs.takeError());
  ComparisonSide Before, After;
  if (llvm::Error Err =
          createComparisonSide(Inputs->Ctx, BeforeLlc, BeforeFlags)
              .moveInto(Before))
    return reportError(std::move(Err));
  if (llvm::Error Err = createComparisonSide(Inputs->Ctx, AfterLlc, AfterFlags)
                            .moveInto(After))
    return reportError(std::move(Err));

  std::vector<TestComparison> Results(Inputs->Files.size());
  const ExitStatus Status = forEachFile(
      Inputs->Files, Inputs->Ctx,
      [&](size_t I, const SourceFile::Ptr &File) {
        return compareTest(*File, Before, After).moveInto(Results[I]);
      },
      [&](size_t I) {
        if (OutputFormat == CompareFormat::Text)
          llvm::for_each(Results[I].Changes, printFunctionChange);
        printNotes(Inputs->Files[I], Results[I].Notes);
      });

  ComparisonReport Report{describeComparisonSide(Before),
                          describeComparisonSide(After)};
  bool HasNotes = false;
  for (TestComparison &Result : Results) {
    llvm::move(Result.Changes, std::back_inserter(Report.Changes));
    Report.FunctionCount += Result.FunctionCount;
    HasNotes |= !Result.Notes.empty();
  }
  if (OutputFormat == CompareFormat::Json)
    printComparisonAsJson(Report);
  else if (OutputFormat == CompareFormat::Markdown)
    printComparisonAsMarkdown(Report);
  else
    printComparisonSummary(Report);
  if (Report.Changes.empty() && Report.FunctionCount == 0 && HasNotes)
    return reportError("no function was compared");
  return std::max(Status, Report.Changes.empty() ? ExitSuccess : ExitFindings);
}

Command &createCompareCommand() { return *new CompareCommand; }

} // namespace mirls
