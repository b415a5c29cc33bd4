// Applies rename and simplify to LLVM's tests, then runs them under lit with
// the llc and FileCheck executables.

#include "mirlib/lint/Fixer.h"
#include "mirlib/refactor/Rename.h"
#include "mirlib/refactor/Simplify.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/support/Diff.h"
#include "mirlib/test/TestRunner.h"
#include "mirlib/test/UpdateChecks.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/LitSuite.h"
#include "tests/support/Process.h"
#include "llvm/Support/Regex.h"

using namespace mirls;
using namespace mirls::test;

static const std::vector<std::string> &getPassingTests() {
  static const std::vector<std::string> PassingPaths = [] {
    std::mutex Mutex;
    std::vector<std::string> Paths;
    checkEachFile(
        samplePaths(findCorpusFiles(), 22), [&](const SourceFile::Ptr &File) {
          if (getValueOrThrow(runTest(*File, getTestContext())).Outcome ==
              Verdict::Pass) {
            const std::lock_guard Lock(Mutex);
            Paths.push_back(File->getPath());
          }
          return "";
        });
    return Paths;
  }();
  return PassingPaths;
}

static void checkAllPass(const LitSuite &Suite, size_t ExpectedCount) {
  const std::map<std::string, std::string> Verdicts = Suite.runLit();
  CHECK(Verdicts.size() == ExpectedCount);
  for (const auto &[Path, LitVerdict] : Verdicts) {
    INFO(Path);
    CHECK(LitVerdict == "pass");
  }
}

/// Returns the position of the middle definition of \p Kind in the middle
/// function.
static std::optional<Position> chooseSymbol(const SourceFile &File,
                                            SymbolKind Kind, bool HasSuffix) {
  std::vector<const Section *> Functions;
  for (const Section &Function : File.getFunctions())
    Functions.push_back(&Function);
  if (Functions.empty() || (HasSuffix && !File.getIRSection()))
    return std::nullopt;
  const Section &MiddleFunction = *Functions[Functions.size() / 2];
  std::vector<Position> Candidates;
  for (const Occurrence &Occ : MiddleFunction->getIndex().getOccurrences())
    if (MiddleFunction->getIndex().getSymbol(Occ).Kind == Kind &&
        (HasSuffix ? Occ.Text.end()[0] == '.' : Occ.isDef()))
      Candidates.push_back(MiddleFunction.getPosition(Occ.Text.begin()));
  return Candidates.empty() ? std::nullopt
                            : std::optional(Candidates[Candidates.size() / 2]);
}

TEST_CASE("a passing test still passes after renames of every kind") {
  struct RenameStats {
    SymbolKind Kind;
    bool HasSuffix;
    StringRef NewName;
    std::atomic<size_t> NumAttempts = 0, NumRenamed = 0;
  } StatsByKind[] = {{SymbolKind::VirtualRegister, false, "renamed"},
                     {SymbolKind::Block, false, "9999"},
                     {SymbolKind::Block, true, "other.block"},
                     {SymbolKind::StackSlot, true, "9999.other_slot"},
                     {SymbolKind::Global, false, "other_function"}};
  const LitSuite Suite;
  std::atomic<size_t> NumChanged = 0;
  checkEachFile(getPassingTests(), [&](const SourceFile::Ptr &OriginalFile) {
    SourceFile::Ptr File = OriginalFile;
    for (RenameStats &Stats : StatsByKind) {
      std::optional<Position> Pos =
          chooseSymbol(*File, Stats.Kind, Stats.HasSuffix);
      if (!Pos)
        continue;
      ++Stats.NumAttempts;
      if (auto Edits = llvm::expectedToOptional(computeRenameEdits(
              *File, *Pos, Stats.NewName, getTestContext()))) {
        ++Stats.NumRenamed;
        File =
            File->replaceText(applyEdits(File->getText(), std::move(*Edits)));
      }
    }
    if (File != OriginalFile) {
      ++NumChanged;
      Suite.addFile(*File);
    }
    return "";
  });
  for (const RenameStats &Stats : StatsByKind) {
    WARN(getSymbolKindName(Stats.Kind).str()
         << " to " << Stats.NewName.str() << ": " << Stats.NumRenamed << " of "
         << Stats.NumAttempts << " succeeded");
    CHECK(Stats.NumRenamed * 100 > Stats.NumAttempts * 80);
  }
  checkAllPass(Suite, NumChanged);
}

static size_t countComments(const SourceFile &File) {
  size_t Count = 0;
  for (const Section &S : File.getSections())
    Count += getDirectiveLikeComments(*S.Doc)->size();
  return Count;
}

TEST_CASE("a passing test still passes after simplify") {
  const LitSuite Suite;
  std::atomic<size_t> NumChanged = 0, NumOldLines = 0, NumNewLines = 0;
  checkEachFile(getPassingTests(), [&](const SourceFile::Ptr &File) {
    const SourceFile::Ptr NewFile =
        getValueOrThrow(simplifyTest(File, getTestContext())).File;
    NumOldLines += File->getEndPosition().Line;
    NumNewLines += NewFile->getEndPosition().Line;
    if (NewFile == File)
      return "";
    ++NumChanged;
    Suite.addFile(*NewFile);
    // Only removing the IR may remove comments: those that LLVM's printer wrote
    // in it.
    const bool HasDroppedIR = File->getIRSection() && !NewFile->getIRSection();
    return HasDroppedIR || countComments(*NewFile) == countComments(*File)
               ? ""
               : "simplify removed a comment";
  });
  WARN("simplified " << NumChanged << " of " << getPassingTests().size()
                     << " passing tests, by " << NumOldLines - NumNewLines
                     << " of " << NumOldLines << " lines");
  CHECK(NumNewLines < NumOldLines);
  checkAllPass(Suite, NumChanged);
}

/// Returns \p Text with the passes of each RUN line that prints MIR replaced by
/// `-run-pass=none`.
static std::string replacePassesWithNone(StringRef Text) {
  static const llvm::Regex PassFlagPattern(
      "--?(run-pass|passes|stop-before|stop-after)["
      "= ]+('[^']*'|\"[^\"]*\"|[^ ]+)");
  static const llvm::Regex StartFlagPattern(
      "--?start-(before|after)[= ]+[^ ]+");
  std::string Result;
  for (StringRef OriginalLine : splitLines(Text)) {
    std::string Line = OriginalLine.rtrim().str();
    if (OriginalLine.contains("RUN:") && PassFlagPattern.match(Line)) {
      // llc rejects a second `none`, so only the last pass flag of a line is
      // replaced by it.
      Line = StartFlagPattern.sub("", Line);
      while (PassFlagPattern.match(PassFlagPattern.sub("", Line)) &&
             StringRef(Line).count("llc ") < 2)
        Line = PassFlagPattern.sub("", Line);
      Line = PassFlagPattern.sub("-run-pass=none", Line);
    }
    Result += Line + "\n";
  }
  return Result;
}

static std::string renameSomeSymbols(const SourceFile::Ptr &OriginalFile) {
  SourceFile::Ptr File = OriginalFile;
  for (auto [Kind, HasSuffix, NewName] :
       {std::tuple(SymbolKind::VirtualRegister, false, "renamed"),
        {SymbolKind::Block, true, "9999.other"},
        {SymbolKind::StackSlot, true, "9999.other_slot"},
        {SymbolKind::Global, false, "other_function"}})
    if (std::optional<Position> Pos = chooseSymbol(*File, Kind, HasSuffix))
      if (auto Edits = llvm::expectedToOptional(
              computeRenameEdits(*File, *Pos, NewName, getTestContext())))
        File =
            File->replaceText(applyEdits(File->getText(), std::move(*Edits)));
  return File->getText();
}

TEST_CASE("no rewrite makes a test fail, or pass without its pass") {
  const LitSuite Suite;
  auto AddTest = [&](const std::string &Prefix, const SourceFile &File,
                     const std::string &Text) {
    Suite.addFile(*SourceFile::parse(Prefix + File.getPath(), Text));
    Suite.addFile(*SourceFile::parse("/none" + Prefix + File.getPath(),
                                     replacePassesWithNone(Text)));
  };
  checkEachFile(
      samplePaths(findCorpusFiles(), 41), [&](const SourceFile::Ptr &File) {
        if (getValueOrThrow(runTest(*File, getTestContext())).Outcome !=
            Verdict::Pass)
          return "";
        AddTest("/original", *File, File->getText());
        const std::pair<std::string, std::string> Rewrites[] = {
            {"/simplify", getValueOrThrow(simplifyTest(File, getTestContext()))
                              .File->getText()},
            {"/update-checks",
             getValueOrThrow(updateChecks(*File, getTestContext())).Text},
            {"/fix", getValueOrThrow(applySafeFixes(File, getTestContext(), {}))
                         .File->getText()},
            {"/rename", renameSomeSymbols(File)}};
        for (const auto &[Prefix, Text] : Rewrites)
          if (Text != File->getText())
            AddTest(Prefix, *File, Text);
        return "";
      });

  const std::map<std::string, std::string> Verdicts = Suite.runLit();
  for (const std::string Prefix :
       {"/original", "/simplify", "/update-checks", "/fix", "/rename"}) {
    size_t TestCount = 0, NeedsPassCount = 0;
    for (const auto &[Key, Outcome] : Verdicts) {
      StringRef Path = Key;
      if (!Path.consume_front(Prefix) ||
          Verdicts.at("/original" + Path.str()) != "pass")
        continue;
      INFO(Key);
      ++TestCount;
      CHECK(Outcome == "pass");
      if (Verdicts.at("/none/original" + Path.str()) == "fail") {
        ++NeedsPassCount;
        CHECK(Verdicts.at("/none" + Key) == "fail");
      }
    }
    WARN(Prefix << ": " << TestCount << " tests, of which " << NeedsPassCount
                << " need their pass");
    // Few passing tests have a diagnostic with a safe fix.
    CHECK((NeedsPassCount > 0 || Prefix == "/fix"));
  }
}
