// Compares the external backend with the llc that it runs and with the embedded
// LLVM. One process per job is slow, so these tests sample every 24th file;
// MIRLS_CORPUS_STRIDE=1 selects all files.

#include "mirlib/test/TestRunner.h"
#include "mirlib/verify/FileVerifier.h"
#include "selectors/external/ExternalBackend.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/LitSuite.h"
#include "tests/support/LspClient.h"
#include "tests/support/NewerLlc.h"
#include "tests/support/Process.h"
#include <filesystem>

using namespace mirls;
using namespace mirls::test;

static std::vector<std::string> sampleCorpusFiles(StringRef Subdirectory) {
  return samplePaths(findCorpusFiles(Subdirectory), 24);
}

/// Passes \p File by path or on stdin, as \p RunCommand does, because the
/// input's name appears in llc's output.
static ProcessResult runOldLlc(const LlcFlags &Flags,
                               const LlcCommand &RunCommand,
                               const SourceFile &File) {
  std::vector<std::string> Command = {"env", "LLVM_DISABLE_SYMBOLIZATION=1",
                                      "llc-19", "-o=-", "-x=mir"};
  llvm::append_range(Command, Flags.getArguments());
  if (!RunCommand.Inputs.empty() && RunCommand.Inputs.front() != "-")
    Command.push_back(File.getPath());
  return runProcess(Command, File.getText());
}

TEST_CASE("with llc-19, errors and expansions are those of llc-19") {
  std::atomic<size_t> NumExpansions = 0;
  checkEachFile(sampleCorpusFiles("llvm-19"),
                [&](const SourceFile::Ptr &File) -> std::string {
                  const Configuration Config =
                      getValueOrThrow(getFirstConfiguration(*File, {}));
                  if (!Config.Command || !Config.Command->ReadsTestFile)
                    return "";
                  const std::string RunOption =
                      "--run=" + std::to_string(Config.Command->RunLineNumber);
                  LlcFlags LoadFlags = Config.Flags.getLoadFlags();
                  LoadFlags.addFlag("run-pass", "none");
                  const ProcessResult LoadProcess =
                      runOldLlc(LoadFlags, *Config.Command, *File);
                  const Json Diagnostics = Json::parse(
                      runMirls({"lint", "--llc=llc-19", "--format=json",
                                RunOption, File->getPath()})
                          .Stdout);
                  const bool HasError =
                      llvm::any_of(Diagnostics, [](const Json &Diag) {
                        return Diag["severity"] == "error";
                      });
                  if (!Config.Command->Shell->expectsFailure() &&
                      File->getTestScript().XFailConditions.empty() &&
                      !StringRef(LoadProcess.Stderr).contains("--help") &&
                      HasError != (LoadProcess.ExitCode != 0))
                    return "mirls reports " + Diagnostics.dump() +
                           ", llc reports " + LoadProcess.Stderr;

                  const ProcessResult Expected =
                      runOldLlc(Config.Flags, *Config.Command, *File);
                  if (Expected.ExitCode != 0 ||
                      Config.Flags.getValue("filetype") == "obj")
                    return "";
                  ++NumExpansions;
                  const ProcessResult Actual =
                      runMirls({"expand", "--llc=llc-19", "--format=mir",
                                RunOption, File->getPath()});
                  return Actual.Stdout == Expected.Stdout
                             ? ""
                             : "the expansions differ: " + Actual.Stderr;
                });
  WARN(NumExpansions << " expansions");
  CHECK(NumExpansions > 0);
}

/// lit runs the programs in the directory of \p LitLlcPath.
static void checkVerdicts(const std::string &LlcPath, StringRef LitLlcPath,
                          const std::vector<std::string> &Paths) {
  CAPTURE(LlcPath);
  const AnalysisContext External{
      std::make_shared<ExternalBackend>(LlcPath, getTestContext().LLVM)};
  const LitSuite Suite;
  std::mutex Mutex;
  std::map<std::string, std::string> Actual;
  checkEachFile(Paths, [&](const SourceFile::Ptr &File) {
    const TestResult Result = getValueOrThrow(runTest(*File, External));
    if (Result.Outcome != Verdict::Unsupported) {
      Suite.addFile(*File);
      const std::lock_guard Lock(Mutex);
      Actual[File->getPath()] = getLitVerdict(Result);
    }
    return std::string();
  });
  WARN(Actual.size() << " verdicts");
  REQUIRE_FALSE(Actual.empty());
  CHECK(Json::diff(Suite.runLit(LitLlcPath), Actual).dump() == "[]");
}

TEST_CASE("with llc-19, verdicts are those of lit with llc-19") {
  const std::string LlcPath = llvm::sys::findProgramByName("llc-19").get();
  checkVerdicts(LlcPath, LlcPath, sampleCorpusFiles("llvm-19"));
}

TEST_CASE("with a newer llc, verdicts are those of lit with that llc") {
  namespace fs = std::filesystem;
  for (const std::string &LlcPath : findNewerLlcs()) {
    // The programs may have a version suffix, as in `FileCheck-23`.
    const auto [Prefix, Suffix] = StringRef(LlcPath).rsplit("llc");
    const TempDirectory ToolDirectory;
    for (StringRef Tool : {"llc", "FileCheck", "llvm-config"}) {
      fs::path ToolPath = (Prefix + Tool + Suffix).str();
      if (!fs::exists(ToolPath))
        ToolPath = fs::canonical(MIRLS_FILECHECK).replace_filename(Tool.str());
      fs::permissions(ToolDirectory.writeText(Tool, "#!/bin/sh\nexec '" +
                                                        ToolPath.string() +
                                                        "' \"$@\"\n"),
                      fs::perms::owner_all);
    }
    checkVerdicts(LlcPath, ToolDirectory.getPath("llc"),
                  samplePaths(findCorpusFiles("llvm-21"), 96));
  }
}

TEST_CASE("with the linked LLVM's llc, diagnostics equal the embedded LLVM's") {
  std::vector<std::string> Arguments = sampleCorpusFiles("llvm-21");
  Arguments.insert(Arguments.begin(), {"lint", "--format=json"});
  const Json EmbeddedJson = Json::parse(runMirls(Arguments).Stdout);
  Arguments.push_back("--llc=" MIRLS_LLC);
  // A message that has the LLVM version also has the path of the external llc;
  // remove it.
  const std::string Output = runMirls(Arguments).Stdout;
  const Json ExternalJson =
      Json::parse(llvm::join(llvm::split(Output, " (" MIRLS_LLC ")"), ""));
  CHECK(Json::diff(EmbeddedJson, ExternalJson).dump() == "[]");
  CHECK_FALSE(EmbeddedJson.empty());
}

/// Returns the expansion of each line, without the fields that only the
/// embedded LLVM provides.
static std::vector<Json> getAttributions(std::vector<std::string> Arguments) {
  Arguments.insert(Arguments.begin(), {"expand", "--format=json", "-j1"});
  const std::string Output = runMirls(Arguments).Stdout;
  std::vector<Json> Entries = Json::parse(Output.empty() ? "[]" : Output);
  for (Json &Entry : Entries) {
    for (const char *Key : {"error", "assembly", "inferred", "sharedWith"})
      Entry.erase(Key);
    // Metadata that a pass creates is numbered differently.
    for (Json &Instr : Entry["result"]) {
      const std::string Text = Instr;
      std::string NormalizedText;
      for (const Token &Tok : tokenize(Text))
        NormalizedText +=
            Tok.is(TokenKind::Metadata) ? "! " : Tok.Text.str() + " ";
      Instr = NormalizedText;
    }
  }
  return Entries;
}

TEST_CASE(
    "with the linked LLVM's llc, attributions equal the embedded LLVM's") {
  std::vector<std::string> Paths;
  for (StringRef Target : {"AArch64", "ARM", "RISCV", "Thumb", "Thumb2"})
    llvm::append_range(Paths,
                       sampleCorpusFiles("llvm-21/CodeGen/" + Target.str()));
  std::atomic<size_t> NumLines = 0, NumDifferences = 0;
  checkEachFile(Paths, [&](const SourceFile::Ptr &File) -> std::string {
    const std::vector<Json> ExternalJson =
        getAttributions({File->getPath(), "--llc=" MIRLS_LLC});
    const std::vector<Json> EmbeddedJson = getAttributions({File->getPath()});
    auto CountMissing = [](ArrayRef<Json> Entries, ArrayRef<Json> Others) {
      return llvm::count_if(Entries, [&](const Json &Entry) {
        return !llvm::is_contained(Others, Entry);
      });
    };
    NumLines += EmbeddedJson.size();
    NumDifferences += std::max(CountMissing(EmbeddedJson, ExternalJson),
                               CountMissing(ExternalJson, EmbeddedJson));
    return "";
  });
  WARN(NumDifferences << " of " << NumLines << " lines differ");
  CHECK(NumLines > 0);
  // docs/own-llvm.md lists the differences, and states this limit.
  CHECK(NumDifferences * 100 <= NumLines);
}
