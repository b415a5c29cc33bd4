// Mutates the liveness flags and live-in lists of LLVM's tests, and counts the
// faults that llc's verifier and the linter find.

#include "mirlib/lint/ExpectedErrors.h"
#include "mirlib/query/Inspection.h"
#include "mirlib/refactor/BlockLists.h"
#include "mirlib/refactor/CleanUps.h"
#include "tests/corpus/PathOracle.h"
#include "tests/lint/LintAssertions.h"
#include "tests/support/Corpus.h"
#include "tests/support/Process.h"
#include <random>

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

namespace {

enum MutationKind {
  AddKilled,
  AddDead,
  RemoveLiveIn,
  AddUndefToDef,
  RemoveUndef,
  NumMutationKinds
};

struct MutationSite {
  uint32_t BlockIndex = 0;
  /// Null for a live-in.
  const Instruction *Instr = nullptr;
  const Operand *Op = nullptr;
  StringRef Register;
};

struct Candidate {
  SourceFile::Ptr File;
  const Section *Function;
  std::vector<MutationSite> Sites;
};

struct MutationCounts {
  size_t Total = 0, FoundByLlc = 0, FoundByLint = 0;
};

} // namespace

static bool isMutable(MutationKind Kind, const Operand &Op) {
  const bool IsUndef = Op.hasFlag(Operand::Undef);
  switch (Kind) {
  case AddKilled:
    return !Op.isDef() && !IsUndef && !Op.hasFlag(Operand::Killed);
  case AddDead:
    return Op.isDef() && !Op.hasFlag(Operand::Dead);
  case AddUndefToDef:
    return Op.isDef() && !IsUndef && !Op.getSubReg().empty();
  default:
    return Kind == RemoveUndef && IsUndef;
  }
}

static std::vector<MutationSite> findMutationSites(const Body &Code,
                                                   MutationKind Kind) {
  std::vector<MutationSite> Sites;
  for (const Instruction &I : Code.Instructions) {
    if (I.IsInsideBundle)
      return {};
    for (const Operand &Op : I.Operands)
      if (Op.isRegister() && Op.getReg().size() > 1 &&
          Op.getReg() != "$noreg" && !I.isDebug() &&
          !I.Opcode.ends_with("PHI") && I.Opcode != "CFI_INSTRUCTION" &&
          isMutable(Kind, Op))
        Sites.push_back({I.BlockIndex, &I, &Op, Op.getReg()});
  }
  if (Kind == RemoveLiveIn)
    for (auto [Index, B] : llvm::enumerate(Code.Blocks))
      for (StringRef Line : B.LiveIns)
        for (const Token &T : tokenize(Line))
          if (T.is(TokenKind::PhysicalRegister))
            Sites.push_back({uint32_t(Index), nullptr, nullptr, T.Text});
  return Sites;
}

static TextEdit createMutation(const Document &Function, MutationKind Kind,
                               const MutationSite &Site) {
  if (Kind == RemoveLiveIn)
    return removeLiveIn(Function, Function.getBody().Blocks[Site.BlockIndex],
                        Site.Register);
  const StringRef Text = Site.Op->Text;
  if (Kind == RemoveUndef)
    return {
        Function.getRange(Text.substr(Text.find("undef "), strlen("undef "))),
        ""};
  return {Function.getRange(Site.Register.take_front(0)),
          Kind == AddKilled ? "killed "
          : Kind == AddDead ? "dead "
                            : "undef "};
}

/// Whether the mutation declares a needed value dead, or reads one that does
/// not exist.
static bool makesFunctionWrong(const Body &Code, const TargetInfo &Target,
                               MutationKind Kind, const MutationSite &Site) {
  PathOracle Oracle(Code, Target, Site.Register);
  const Block &B = Code.Blocks[Site.BlockIndex];
  PathOracle::Parts Value = Oracle.getParts(Site.Register);
  if (Kind == RemoveLiveIn) {
    for (StringRef Line : B.LiveIns)
      for (const Token &T : tokenize(Line))
        if (T.Text.begin() != Site.Register.begin())
          Value &= ~Oracle.getParts(T.Text);
    return Oracle.isRead(Site.BlockIndex, 0, Value);
  }
  const size_t Offset = Site.Instr - B.Instructions.data();
  if (Kind == RemoveUndef)
    return !Oracle.isWritten(Site.BlockIndex, Offset,
                             Site.Op->isDef() ? Value
                                              : Oracle.getParts(*Site.Op));
  if (Kind == AddDead) {
    Value = Oracle.getParts(*Site.Op);
    for (const Operand &Other : Site.Instr->Operands)
      if (&Other != Site.Op && Other.isDef() && !Other.hasFlag(Operand::Dead))
        Value &= ~Oracle.getParts(Other);
  } else {
    Value &= ~Oracle.getOverwrittenParts(*Site.Instr);
  }
  return Oracle.isRead(Site.BlockIndex, Offset + 1, Value) &&
         (Kind != AddUndefToDef ||
          PathOracle(Code, Target, Site.Register)
              .isWritten(Site.BlockIndex, Offset, Value));
}

/// Returns the number of errors and the number of warnings in \p File.
static std::pair<size_t, size_t> countFindings(const SourceFile &File) {
  const std::vector<Diagnostic> Diags = getValueOrThrow(runLinter(
      File, getTestContext(), {.SelectedRules = {"input", "llvm", "suspect"}}));
  return {std::ranges::count(Diags, Severity::Error, &Diagnostic::Level),
          std::ranges::count(Diags, Severity::Warning, &Diagnostic::Level)};
}

static bool isRejectedByLlc(const SourceFile &File,
                            const Configuration &Config) {
  LlcFlags Flags = Config.Flags.getLoadFlags();
  Flags.eraseFlag("pass-remarks-output");
  std::vector<std::string> Arguments = Flags.getArguments();
  llvm::append_values(Arguments, "-x=mir", "-run-pass=none",
                      "-verify-machineinstrs");
  return runLlc(Arguments, File.getText()).ExitCode != 0;
}

/// Returns the functions that track liveness and have a site of \p Kind.
static std::vector<Candidate> findCandidates(ArrayRef<SourceFile::Ptr> Files,
                                             MutationKind Kind) {
  std::vector<Candidate> Candidates;
  for (const SourceFile::Ptr &File : Files)
    for (const Section &Function : File->getFunctions())
      if (tracksLiveness(*Function.Doc))
        if (auto Sites = findMutationSites(Function->getBody(), Kind);
            !Sites.empty())
          Candidates.push_back({File, &Function, std::move(Sites)});
  return Candidates;
}

TEST_CASE("the linter finds 95% of the liveness mutations that are wrong") {
  const char *Stride = getenv("MIRLS_CORPUS_STRIDE");
  const size_t MutationCount = Stride && StringRef(Stride) == "1" ? 500 : 60;
  std::vector<SourceFile::Ptr> Files;
  for (const std::string &Path : samplePaths(findCorpusFiles("llvm-21"), 4))
    if (SourceFile::Ptr File = getValueOrThrow(SourceFile::read(Path));
        File->getEndPosition().Line < 2000)
      Files.push_back(std::move(File));
  // The verifier already checks liveness within a block, so two thirds of the
  // mutations are in a function that has several.
  std::vector<Candidate> Candidates[NumMutationKinds][2];
  for (int Kind = 0; Kind < NumMutationKinds; ++Kind)
    for (Candidate &C : findCandidates(Files, MutationKind(Kind)))
      Candidates[Kind][(*C.Function)->getBody().Blocks.size() > 1].push_back(
          std::move(C));

  std::mt19937 Random(19); // NOLINT(bugprone-random-generator-seed)
  // Indexed by whether the mutation makes the function wrong.
  MutationCounts Counts[2];
  std::string Misses;
  std::set<std::pair<std::string, Position>> UsedSites;
  for (size_t Attempt = 0, Done = 0; Done < MutationCount; ++Attempt) {
    REQUIRE(Attempt < 10 * MutationCount);
    // Few tests have an `undef`, so those kinds get a tenth each.
    constexpr MutationKind Kinds[] = {
        AddKilled, AddKilled,    AddKilled,    AddDead,       AddDead,
        AddDead,   RemoveLiveIn, RemoveLiveIn, AddUndefToDef, RemoveUndef};
    const MutationKind Kind = Kinds[Attempt % std::size(Kinds)];
    const std::vector<Candidate> &Pool = Candidates[Kind][Attempt % 3 > 0];
    if (Pool.empty())
      continue;
    const auto &[File, FunctionSection, Sites] = Pool[Random() % Pool.size()];
    const Section &Function = *FunctionSection;
    const std::optional<Configuration> Config =
        llvm::expectedToOptional(getFirstConfiguration(*File, {}));
    if (!Config || getTestInputKind(*File, *Config) != TestInputKind::Valid)
      continue;
    const MutationSite &Site = Sites[Random() % Sites.size()];
    const auto Original = countFindings(*File);
    const TextEdit Edit =
        Function.mapToFile(createMutation(*Function.Doc, Kind, Site));
    const FactsPtr Facts = inspectFunctions(
        *File, Function, FactKind::Structure, getTestContext());
    if (Original.first || !Facts->IsValid ||
        llvm::is_contained(Facts->ReservedRegisters,
                           Site.Register.ltrim('$')) ||
        !UsedSites.emplace(File->getPath(), Edit.Loc.Begin).second)
      continue;

    const SourceFile::Ptr Mutant = File->applyEdit(Edit);
    const bool IsWrong = makesFunctionWrong(
        Function->getBody(), TargetInfo(*File, getTestContext()), Kind, Site);
    const bool IsFound = countFindings(*Mutant) > Original;
    ++Done;
    ++Counts[IsWrong].Total;
    Counts[IsWrong].FoundByLlc += isRejectedByLlc(*Mutant, *Config);
    Counts[IsWrong].FoundByLint += IsFound;
    if (IsWrong != IsFound)
      Misses += formatv(
          "{0} kind {1}, {2} at {3}:{4}\n", IsWrong ? "missed" : "reported",
          int(Kind), Site.Register, File->getPath(), Edit.Loc.Begin.Line + 1);
  }
  for (const bool IsWrong : {true, false})
    WARN(formatv("{0} {1}: llc's verifier reports {2}, lint {3}",
                 Counts[IsWrong].Total, IsWrong ? "wrong" : "harmless",
                 Counts[IsWrong].FoundByLlc, Counts[IsWrong].FoundByLint)
             .str());
  WARN(Misses);
  CHECK(Counts[true].Total * 4 >= MutationCount);
  // In the small sample, which depends on LLVM's version, one miss is 3%.
  const size_t MinPercentage = MutationCount == 500 ? 95 : 90;
  CHECK(Counts[true].FoundByLint * 100 >= Counts[true].Total * MinPercentage);
  CHECK(Counts[true].FoundByLint > Counts[true].FoundByLlc);
}
