#include "cli/Batch.h"
#include "cli/Exercise.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <chrono>

namespace cl = llvm::cl;

namespace mirls {

namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

/// The statistics of one feature, over all files.
struct FeatureStats {
  size_t CallCount = 0, NonEmptyCount = 0;
  Milliseconds TotalTime{}, MaxTime{};
  std::string MaxTimeLoc;
};

class ExerciseCommand : public Command {
public:
  ExerciseCommand()
      : Command("exercise",
                "Run every editor feature at every token, to find "
                "crashes, bad ranges and slow responses",
                "examples/riscv.mir") {}

  ExitStatus run() override;

private:
  bool isFeatureEnabled(const ExercisedFeature &Feature) const {
    return Features.empty() || llvm::is_contained(Features, Feature.Name);
  }
  std::vector<Position> samplePositions(const SourceFile &File) const;
  /// Returns the failure messages, one per line.
  std::string exerciseFeature(const ExercisedFeature &Feature,
                              const SourceFile &File,
                              ArrayRef<Position> Positions,
                              const AnalysisContext &Ctx);
  void printStats() const;

  cl::list<std::string> Paths{cl::Positional, cl::sub(Sub), cl::OneOrMore,
                              cl::desc("PATH...")};
  cl::list<std::string> Features{"feature", cl::sub(Sub), cl::CommaSeparated,
                                 cl::value_desc("name"),
                                 cl::desc("Run only these features")};
  cl::opt<unsigned> Stride{"every", cl::sub(Sub), cl::init(1),
                           cl::value_desc("N"),
                           cl::desc("Run only at every Nth token")};
  cl::opt<unsigned> SlowThresholdMs{
      "slow", cl::sub(Sub), cl::init(1000), cl::value_desc("ms"),
      cl::desc(
          "Report a response that takes longer than this (default: 1000)")};
  AnalysisOptions Options{Sub};

  std::mutex Mutex;
  llvm::StringMap<FeatureStats> StatsByFeature;
};

} // namespace

std::vector<Position>
ExerciseCommand::samplePositions(const SourceFile &File) const {
  const std::vector<Position> AllPositions = collectTokenPositions(File);
  std::vector<Position> Samples;
  for (size_t I = 0; I < AllPositions.size(); I += Stride)
    Samples.push_back(AllPositions[I]);
  return Samples;
}

std::string ExerciseCommand::exerciseFeature(const ExercisedFeature &Feature,
                                             const SourceFile &File,
                                             ArrayRef<Position> Positions,
                                             const AnalysisContext &Ctx) {
  std::string FailureLog;
  for (Position Pos :
       Feature.IsPositional ? Positions : Positions.take_front()) {
    auto FormatLocation = [&] {
      return formatv("{0}:{1}:{2}", File.getPath(), Pos.Line + 1,
                     Pos.Column + 1)
          .str();
    };
    auto ReportFailure = [&](const Twine &Message) {
      FailureLog +=
          formatv("{0}: {1}: {2}\n", FormatLocation(), Feature.Name, Message);
    };
    std::vector<Range> Ranges;
    const auto StartTime = std::chrono::steady_clock::now();
    if (!llvm::CrashRecoveryContext().RunSafely(
            [&] { Ranges = Feature.Run(File, Pos, Ctx); })) {
      // A crash may leave a lock held, so the rest of this file is skipped.
      ReportFailure("crashed");
      break;
    }
    const Milliseconds ElapsedTime =
        std::chrono::steady_clock::now() - StartTime;
    if (ElapsedTime.count() > SlowThresholdMs)
      ReportFailure(formatv("took {0:F0} ms", ElapsedTime.count()));
    for (Range Loc : Ranges)
      if (!isRangeInFile(Loc, File))
        ReportFailure(formatv("the range {0}:{1}-{2}:{3} is not in the file",
                              Loc.Begin.Line + 1, Loc.Begin.Column + 1,
                              Loc.End.Line + 1, Loc.End.Column + 1));

    std::lock_guard Lock(Mutex);
    FeatureStats &Stats = StatsByFeature[Feature.Name];
    ++Stats.CallCount;
    Stats.NonEmptyCount += !Ranges.empty();
    Stats.TotalTime += ElapsedTime;
    if (ElapsedTime > Stats.MaxTime) {
      Stats.MaxTime = ElapsedTime;
      Stats.MaxTimeLoc = FormatLocation();
    }
  }
  return FailureLog;
}

void ExerciseCommand::printStats() const {
  constexpr const char *RowFormat =
      "{0,-11} {1,9} {2,9} {3,9:F3} {4,9:F1}  {5}\n";
  llvm::outs() << "feature         calls non-empty   mean ms    max ms  at\n";
  for (const ExercisedFeature &Feature : getExercisedFeatures())
    if (const FeatureStats Stats = StatsByFeature.lookup(Feature.Name);
        Stats.CallCount)
      llvm::outs() << formatv(
          RowFormat, Feature.Name, Stats.CallCount, Stats.NonEmptyCount,
          Stats.TotalTime.count() / Stats.CallCount, Stats.MaxTime.count(),
          escapeControlChars(Stats.MaxTimeLoc));
}

ExitStatus ExerciseCommand::run() {
  if (Stride == 0)
    return reportError("--every must be at least 1");
  std::vector<StringRef> FeatureNames;
  for (const ExercisedFeature &Feature : getExercisedFeatures())
    FeatureNames.push_back(Feature.Name);
  for (const std::string &Name : Features)
    if (!llvm::is_contained(FeatureNames, Name))
      return reportError("unknown feature '" + Name + "'; expected one of " +
                         llvm::join(FeatureNames, ", "));
  llvm::Expected<Batch> Inputs = startBatch(Options, Paths);
  if (!Inputs)
    return reportError(Inputs.takeError());

  llvm::CrashRecoveryContext::Enable();
  std::vector<std::string> FailureLogs(Inputs->Files.size());
  const ExitStatus Status = forEachFile(
      Inputs->Files, Inputs->Ctx, [&](size_t I, const SourceFile::Ptr &File) {
        const std::vector<Position> Positions = samplePositions(*File);
        for (const ExercisedFeature &Feature : getExercisedFeatures())
          if (isFeatureEnabled(Feature) &&
              !StringRef(FailureLogs[I]).ends_with("crashed\n"))
            FailureLogs[I] +=
                exerciseFeature(Feature, *File, Positions, Inputs->Ctx);
        return llvm::Error::success();
      });

  const std::string FailureLog = llvm::join(FailureLogs, "");
  llvm::outs() << escapeControlChars(FailureLog);
  printStats();
  llvm::outs() << formatCount(Inputs->Files.size(), "file") << ", "
               << formatCount(llvm::count(FailureLog, '\n'), "problem") << '\n';
  return Status == ExitSuccess && !FailureLog.empty() ? ExitFindings : Status;
}

Command &createExerciseCommand() { return *new ExerciseCommand; }

} // namespace mirls
