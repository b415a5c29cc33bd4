#include "tests/support/CompiledFunctions.h"
#include "mirlib/trace/DefaultPipeline.h"
#include "mirlib/trace/Tracer.h"
#include "selectors/external/ExternalBackend.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::test {

static std::string getProcessOutput(const std::vector<std::string> &Command,
                                    StringRef Input = "") {
  const ProcessResult Result = runProcess(Command, Input);
  INFO(llvm::join(Command, " ") << "\n" << Result.Stderr);
  REQUIRE(Result.ExitCode == 0);
  return Result.Stdout;
}

std::string compileFunctionsToIR(StringRef Triple) {
  static llvm::StringMap<std::string> IRByTriple;
  std::string &IR = IRByTriple[Triple];
  if (IR.empty())
    IR = getProcessOutput({"clang-22", "--target=" + Triple.str(), "-O2", "-g",
                           "-fno-pic", "-S", "-emit-llvm", "-o", "-",
                           MIRLS_SOURCE_DIR "/tests/external/functions.c"});
  return IR;
}

static AnalysisContext getExternalContext(const std::string &Llc) {
  static llvm::StringMap<std::shared_ptr<Backend>> BackendsByPath;
  std::shared_ptr<Backend> &External = BackendsByPath[Llc];
  if (!External)
    External = std::make_shared<ExternalBackend>(Llc, getTestContext().LLVM);
  return {External};
}

/// Returns the lines of \p Assembly that have an encoding, without comments.
static std::vector<std::string> listEncodedLines(StringRef Assembly) {
  const TraceSnapshot Snapshot{
      .Text = Assembly.str(),
      .Tags = std::vector<uint32_t>(Assembly.count('\n'), 1),
      .CommentMarker =
          Assembly.split(" -- Begin function").first.rsplit(' ').second.str()};
  std::vector<std::string> Lines;
  for (const AsmLine &Line : readAssembly(Snapshot))
    if (!Line.Encoding.empty())
      Lines.push_back(Line.Text);
  return Lines;
}

/// Each instruction that \p Llc prints for \p Arguments must be attributed to a
/// machine instruction in the traces of \p File.
static void checkAssembly(const std::string &Llc, const SourceFile &File,
                          std::vector<std::string> Arguments) {
  Arguments.insert(Arguments.begin(), {Llc, "-show-mc-encoding", "-o=-"});
  const std::vector<std::string> ExpectedLines =
      listEncodedLines(getProcessOutput(Arguments, File.getText()));
  REQUIRE_FALSE(ExpectedLines.empty());

  std::vector<std::string> ActualLines;
  for (const Expansion &Exp : expandFunctions(
           File,
           File.getLanguage() == Language::IR ? getIRFunctionHandles(File)
                                              : getFunctionHandles(File),
           getValueOrThrow(getFirstConfiguration(File, {})),
           {.TargetStage = Stage::Asm, .ForceVerifier = false},
           getExternalContext(Llc))) {
    INFO(Exp.Function.Name);
    for (const TraceError *Err : Exp.Trace->getErrors())
      FAIL(Err->Message);
    for (const AsmLine *Line : Exp.Trace->Steps.back().Code->AsmInstrs)
      if (!Line->Encoding.empty())
        ActualLines.push_back(Line->Text);
  }
  CHECK(ActualLines == ExpectedLines);
}

void checkIRExpansion(const std::string &Llc, StringRef Triple) {
  CAPTURE(Llc, Triple);
  // Without a RUN line, mirls adds flags for the module's PIC level.
  checkAssembly(Llc,
                *SourceFile::parse("a.ll", "; RUN: llc < %s\n" +
                                               compileFunctionsToIR(Triple)),
                {});
}

void checkMIRExpansion(const std::string &Llc, StringRef Triple,
                       PassRole Role) {
  const std::string IR = compileFunctionsToIR(Triple);
  const bool UsesGlobalISel = Role < PassRole::FinalizeISel;
  const Configuration Config{{{{"global-isel", UsesGlobalISel ? "1" : "0"}}}};
  const auto Pipeline = getValueOrThrow(getDefaultPipeline(
      *SourceFile::parse("a.ll", IR), Config, getExternalContext(Llc)));
  std::string Pass;
  for (auto [Index, Candidate] : llvm::enumerate(Pipeline->Passes))
    if (hasPassRole(Candidate, Role))
      Pass = Pipeline->formatPassArgument(Index);
  CAPTURE(Llc, Triple, Pass);
  REQUIRE_FALSE(Pass.empty());

  const std::string SelectorFlag = Config.Flags.getArguments().front(),
                    StartFlag = "-start-after=" + Pass;
  const std::string Output =
      getProcessOutput({Llc, SelectorFlag, "-stop-after=" + Pass, "-o=-"}, IR);
  // llc cannot parse the unnamed labels of the CFI instructions that it prints.
  const std::string Text =
      formatv("# RUN: llc {0} {1} -o - %s\n", SelectorFlag, StartFlag).str() +
      llvm::join(llvm::split(Output, "<mcsymbol >"), "");
  for (const Json &Diag :
       Json::parse(runMirls({"lint", "-", "--format=json", "--llc", Llc}, Text)
                       .Stdout)) {
    INFO(Diag.dump());
    CHECK(Diag["severity"] != "error");
  }
  checkAssembly(Llc, *SourceFile::parse("a.mir", Text),
                {"-x=mir", SelectorFlag, StartFlag});
}

} // namespace mirls::test
