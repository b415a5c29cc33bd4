// Compares `coverage` with the dumps that the llc program prints.

#include "mirlib/backend/Llc.h"
#include "mirlib/test/Coverage.h"
#include "mirlib/test/TestRunner.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include "llvm/ADT/StringExtras.h"

using namespace mirls;
using namespace mirls::test;

using DumpedOpcodeCounts = std::map<std::string, int>;

/// Returns the opcode of a line of a dumped block, or an empty string.
static StringRef findDumpedOpcode(StringRef Line) {
  // A slot index may precede the indentation.
  Line = Line.ltrim("0123456789B").ltrim('\t');
  if (!Line.starts_with("  ") || Line.contains("successors: ") ||
      Line.contains("liveins: ") || Line.trim() == "}" ||
      Line.trim().starts_with(";"))
    return "";
  if (Line = Line.trim(); Line.split(" = ").first.contains_insensitive("$") ||
                          Line.split(" = ").first.contains('%'))
    if (const auto [Defs, Rest] = Line.split(" = ");
        !Rest.empty() && !llvm::isUpper(Defs.front()))
      Line = Rest;
  for (StringRef Word : llvm::split(Line, ' '))
    if (llvm::any_of(Word, llvm::isUpper))
      return Word;
  return "";
}

/// \p Log is from -print-before-all and -print-after-all. It is read without
/// mirls's parsers.
static void addDumpedChanges(StringRef Log, std::set<OpcodeChange> &Changes) {
  DumpedOpcodeCounts Before, Current;
  StringRef Banner;
  bool IsInBody = false;
  for (StringRef Line : llvm::split(Log, '\n')) {
    if (Line.starts_with("# *** IR Dump ")) {
      Banner = Line;
      Current.clear();
    } else if (Line.starts_with("# End machine code") && !Banner.empty()) {
      const StringRef Title = std::exchange(Banner, "").rsplit(") ***").first;
      IsInBody = false;
      if (Title.contains("Dump Before ")) {
        Before = Current;
        continue;
      }
      for (const auto &[Opcode, Count] : Before)
        Current[Opcode] -= Count;
      for (const auto &[Opcode, Growth] : Current)
        if (Growth != 0)
          Changes.insert(
              {Opcode, Title.rsplit('(').second.str(),
               Growth > 0 ? OpcodeChange::Created : OpcodeChange::Consumed});
    } else if (Line.ltrim("0123456789B\t").starts_with("bb.")) {
      IsInBody = !Banner.empty();
    } else if (IsInBody && !findDumpedOpcode(Line).empty()) {
      ++Current[findDumpedOpcode(Line).str()];
    }
  }
}

TEST_CASE("coverage agrees with llc's -print-after-all") {
  std::vector<std::string> Paths = findCorpusFiles();
  llvm::append_range(Paths, findCorpusFiles("../ir-corpus", ".ll"));
  std::atomic<size_t> TestCount = 0, ChangeCount = 0;
  checkEachFile(
      samplePaths(Paths, 100), [&](const SourceFile::Ptr &File) -> std::string {
        // llc dumps a large function slowly, and does not dump a module pass.
        if (const std::string Text = File->getText();
            Text.size() > 8000 || Text.contains("outliner") ||
            Text.contains("-passes") || Text.contains("not --crash"))
          return "";
        std::set<OpcodeChange> Expected, Actual;
        auto RunLlc = [&](const LlcCommand &, const LlcJob &Job) {
          std::vector<std::string> Arguments = Job.Flags.getArguments();
          llvm::append_values(Arguments, "-print-before-all",
                              "-print-after-all", "-o=-",
                              Job.InputName.ends_with(".mir") ? "-x=mir" : "-");
          LlcResult Result = getTestContext().LLVM->runLlcJob(Job);
          if (!Result.Failure)
            addDumpedChanges(runLlc(Arguments, Job.Input).Stderr, Expected);
          return Result;
        };
        getValueOrThrow(
            runTest(*File, {getTestContext().LLVM},
                    {.KeepGoing = true, .SkipChecks = true, .RunLlc = RunLlc}));
        for (auto &[Architecture, Changes] :
             getValueOrThrow(measureTestCoverage(*File, getTestContext()))
                 .ChangesByArchitecture)
          Actual.merge(Changes);
        // llc does not dump a pass that is not registered, which has a title,
        // nor the analysis that removes debug values.
        for (std::set<OpcodeChange> *Changes : {&Expected, &Actual})
          std::erase_if(*Changes, [](const OpcodeChange &Change) {
            return Change.Kind == OpcodeChange::Printed ||
                   Change.Pass.contains(' ') ||
                   Change.Opcode.starts_with("DBG_");
          });
        TestCount += !Expected.empty();
        ChangeCount += Expected.size();
        std::vector<OpcodeChange> Differences;
        std::ranges::set_symmetric_difference(Expected, Actual,
                                              std::back_inserter(Differences));
        std::string Message;
        for (const OpcodeChange &Change : Differences)
          Message += formatv("only {0}: {1} in {2}\n",
                             Actual.contains(Change) ? "mirls" : "llc",
                             Change.Opcode, Change.Pass);
        return Message;
      });
  WARN(ChangeCount << " changes in " << TestCount << " tests");
  CHECK(ChangeCount > 0);
}
