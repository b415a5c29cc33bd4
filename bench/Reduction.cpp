// Compares `mirls reduce` with llvm-reduce, each with two processes.

#include "bench/Measure.h"
#include "tests/support/LitSuite.h"
#include "tests/support/ReduceCases.h"
#include "llvm/ADT/StringExtras.h"
#include <filesystem>
#include <numeric>

using namespace mirls::test;

namespace mirls::bench {

namespace {

struct ReductionSample {
  double TimeMs = 0;
  size_t InstructionCount = 0;
};

} // namespace

static ReductionSample measureMirlsReduce(const std::string &Path,
                                          const LitSuite &Suite) {
  ProcessResult Result;
  const double TimeMs = measureMedian(3, [&] {
    return measureTimeMs([&] { Result = runMirls({"reduce", "-j2", Path}); });
  });
  checkResult(Result.ExitCode == 0, Path + ": " + Result.Stderr);
  const bool IsMIR = isMIRTest(Result.Stdout);
  Suite.addFile(
      *SourceFile::parse(Path + (IsMIR ? ".mir" : ".ll"), Result.Stdout));
  return {TimeMs, countInstructions(Result.Stdout, IsMIR)};
}

static ReductionSample measureLLVMReduce(const ReduceCase &Case,
                                         const std::string &Path,
                                         const TempDirectory &Directory) {
  namespace fs = std::filesystem;
  // Symbolizing each crash would slow llvm-reduce down severalfold.
  const std::string Script = Directory.writeText(
      "interesting.sh",
      formatv("#!/bin/sh\nulimit -c 0\n'{0}' -disable-symbolication {1} \"$1\" "
              "-o /dev/null 2>&1 | grep -Eq \"{2}\"\n",
              MIRLS_LLC, llvm::join(Case.LlcFlags, " "), Case.Pattern)
          .str());
  fs::permissions(Script, fs::perms::owner_all);
  const fs::path Program =
      fs::canonical(MIRLS_LLC).parent_path() / "llvm-reduce";
  // With more than one job, llvm-reduce 22 crashes on MIR.
  const char *JobFlag = Path.ends_with(".mir") ? "-j=1" : "-j=2";
  constexpr unsigned TimeoutSeconds = 900;
  ProcessResult Result;
  const double TimeMs = measureTimeMs([&] {
    Result = runProcess({Program, JobFlag, "--test", Script, Path, "-o",
                         Directory.getPath("reduced")},
                        "", TimeoutSeconds);
  });
  checkResult(Result.ExitCode == 0, Case.Name + ": llvm-reduce failed");
  return {TimeMs, countInstructions(Directory.readText("reduced"),
                                    Path.ends_with(".mir"))};
}

void compareWithLLVMReduce() {
  llvm::outs() << "| Case | Failure | mirls | llvm-reduce | Ratio | "
                  "Instructions: mirls | with `--emit ll` | llvm-reduce |\n"
                  "|---|---|---|---|---|---|---|---|\n";
  const LitSuite Suite;
  std::vector<double> Ratios;
  for (const ReduceCase &Case : getReduceCases()) {
    const TempDirectory Directory;
    const std::string Path = Case.writeInput(Directory);
    if (!Case.isReproducedBy(Path))
      continue;
    const ReductionSample Own = measureMirlsReduce(Path, Suite);
    const std::string IRCount =
        Path.ends_with(".mir")
            ? ""
            : std::to_string(countInstructions(
                  runMirls({"reduce", "--emit=ll", Path}).Stdout, false));
    llvm::outs() << formatv("| {0} | {1} | {2:F0} ms | ", Case.Name, Case.Kind,
                            Own.TimeMs);
    const ReductionSample Peer = measureLLVMReduce(Case, Path, Directory);
    const double Ratio = Peer.TimeMs / Own.TimeMs;
    llvm::outs() << formatv("{0:F0} ms | {1:F1}x | {2} | {3} | {4} |\n",
                            Peer.TimeMs, Ratio, Own.InstructionCount, IRCount,
                            Peer.InstructionCount);
    if (!Path.ends_with(".mir"))
      Ratios.push_back(Ratio);
    llvm::outs().flush();
  }
  for (const auto &[Path, Outcome] : Suite.runLit())
    checkResult(Outcome == "pass", Twine(Path) + ": " + Outcome);
  checkResult(!Ratios.empty(), "llvm-reduce reduced no case");
  llvm::sort(Ratios);
  llvm::outs() << formatv("\nMedian ratio of the {0} IR cases: {1:F1}x\n",
                          Ratios.size(),
                          std::midpoint(Ratios[(Ratios.size() - 1) / 2],
                                        Ratios[Ratios.size() / 2]));
}

} // namespace mirls::bench
