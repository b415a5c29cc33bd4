// Compares the embedded llc with a new llc process, on all targets in random
// order. MIRLS_ISOLATION_SEEDS=N runs N orders, each with one and with two
// threads.

#include "mirlib/backend/Llc.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include "llvm/Support/Regex.h"
#include <random>
#include <ranges>

using namespace mirls;
using namespace mirls::test;

namespace {

struct Invocation {
  LlcJob Job;
  unsigned RunLineNumber = 0;
  ProcessResult Expected;
};

} // namespace

/// Removes addresses, llc's directory and the stack trace, which differ from
/// one process to the next.
static std::string normalizeOutput(StringRef Output) {
  static const llvm::Regex UnstablePattern(
      "\\(0x[0-9a-f]+\\)|<0x[0-9a-f]+>|"
      "0x[0-9a-f]{7,}: |/[^ ']*/llc[-0-9]*");
  SmallVector<StringRef> Lines;
  Output.split("PLEASE submit a bug").first.split(Lines, '\n');
  // llc prints the machineMetadataNodes in the order of their addresses.
  auto IsMetadataNode = [](StringRef Line) {
    return Line.starts_with("  - '!");
  };
  for (auto Group :
       Lines |
           std::views::chunk_by([&](StringRef FirstLine, StringRef SecondLine) {
             return IsMetadataNode(FirstLine) && IsMetadataNode(SecondLine);
           }))
    std::ranges::sort(Group);

  std::string Result;
  for (StringRef Line : Lines) {
    SmallVector<StringRef> Match;
    while ((Line.contains("0x") || Line.contains("/llc")) &&
           UnstablePattern.match(Line, &Match)) {
      Result.append(Line.begin(), Match[0].begin());
      Result += Match[0].starts_with("/") ? "llc" : "<address>";
      Line = Line.drop_front(Match[0].end() - Line.begin());
    }
    (Result += Line) += '\n';
  }
  return Result;
}

static std::vector<Invocation> collectInvocations() {
  std::vector<std::string> Paths = findCorpusFiles();
  llvm::append_range(Paths, findCorpusFiles("", ".ll"));
  llvm::append_range(Paths, findCorpusFiles("../ir-corpus", ".ll"));
  std::vector<Invocation> Invocations;
  for (const std::string &Path : samplePaths(Paths, 24)) {
    const SourceFile::Ptr File = getValueOrThrow(SourceFile::read(Path));
    for (const LlcCommand &Command : File->getTestScript().LlcCommands) {
      // These flags name files, or print times.
      const bool IsComparable =
          llvm::none_of(Command.Flags.Entries, [](const LlcFlags::Flag &Flag) {
            return Flag.Name == "time-passes" ||
                   (Flag.Value && Flag.Value->contains('%'));
          });
      if (Command.ReadsTestFile && IsComparable)
        Invocations.push_back(
            {{Command.Flags, Path, File->getText()}, Command.RunLineNumber});
    }
  }
  return Invocations;
}

static ProcessResult runFreshLlc(const LlcJob &Job) {
  std::vector<std::string> Arguments =
      Job.Flags.getArguments(/*KeepTwoDashes=*/true);
  llvm::append_values(Arguments, "-o=-", Job.InputName);
  const ProcessResult LlcProcess = runLlc(Arguments);
  return {LlcProcess.ExitCode, normalizeOutput(LlcProcess.Stdout),
          normalizeOutput(LlcProcess.Stderr)};
}

/// Returns an empty string if \p Actual equals \p Expected, the result of a new
/// llc process.
static std::string describeDifference(const LlcResult &Actual,
                                      const ProcessResult &Expected) {
  const bool HasCrashed =
      Actual.Failure && Actual.Failure->Kind != JobFailure::Exit;
  if (HasCrashed ? Expected.ExitCode >= 0
                 : Expected.ExitCode != Actual.ExitCode)
    return formatv("llc exits with {0}", Expected.ExitCode);
  if (normalizeOutput(Actual.Stderr) != Expected.Stderr)
    return "stderr is '" + Actual.Stderr.substr(0, 300) + "', expected '" +
           Expected.Stderr.substr(0, 300) + "'";
  return normalizeOutput(Actual.Stdout) == Expected.Stdout ? ""
                                                           : "stdout differs";
}

TEST_CASE("every llc job gives a fresh llc's output, in any order") {
  std::vector<Invocation> Invocations = collectInvocations();
  REQUIRE_FALSE(Invocations.empty());
  getTestContext().parallelFor(Invocations.size(), [&](size_t I) {
    Invocations[I].Expected = runFreshLlc(Invocations[I].Job);
  });

  const char *SeedCount = getenv("MIRLS_ISOLATION_SEEDS");
  for (int Seed = 1; Seed <= (SeedCount ? std::stoi(SeedCount) : 1); ++Seed) {
    std::ranges::shuffle(Invocations, std::mt19937(Seed));
    for (unsigned ThreadCount = SeedCount ? 1 : 2; ThreadCount <= 2;
         ++ThreadCount) {
      const AnalysisContext Context = {
          std::make_shared<EmbeddedBackend>(ThreadCount),
          {},
          ThreadCount > 1 ? getTestContext().Threads : nullptr};
      std::vector<std::string> Differences(Invocations.size());
      Context.parallelFor(Invocations.size(), [&](size_t I) {
        const auto &[Job, RunLineNumber, Expected] = Invocations[I];
        const LlcResult Actual = Context.LLVM->runLlcJob(Job);
        if (std::string Difference = describeDifference(Actual, Expected);
            !Difference.empty())
          Differences[I] = formatv("{0}, RUN line {1}: {2}", Job.InputName,
                                   RunLineNumber, Difference);
      });

      llvm::erase(Differences, "");
      WARN("seed " << Seed << ", " << ThreadCount
                   << " threads: " << Invocations.size() << " commands");
      INFO(llvm::join(Differences, "\n"));
      CHECK(Differences.size() == 0);
    }
  }
}
