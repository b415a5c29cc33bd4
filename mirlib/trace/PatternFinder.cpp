#include "mirlib/trace/PatternFinder.h"
#include "mirlib/query/SubtargetPredicates.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/trace/SourceOperation.h"

namespace mirls {

using PatternList = std::vector<const TableGenPattern *>;

struct PatternsByOpcode {
  llvm::StringMap<PatternList> Lists;
};

struct PatternFinder::State {
  TableGenFacts Facts;
  std::shared_ptr<const PatternsByOpcode> Index;
  llvm::BitVector FalsePredicates;
};

static PatternsByOpcode indexPatterns(ArrayRef<TableGenPattern> Patterns) {
  PatternsByOpcode Index;
  for (const TableGenPattern &Pattern : Patterns)
    for (const TableGenPattern::Output &Output : Pattern.Outputs)
      if (PatternList &List = Index.Lists[Output.Opcode];
          List.empty() || List.back() != &Pattern)
        List.push_back(&Pattern);
  return Index;
}

PatternFinder::PatternFinder(const SourceFile &File, StringRef FunctionName,
                             const AnalysisContext &Ctx,
                             ArrayRef<std::string> WorkspaceDirectories)
    : Data(std::make_unique<State>()) {
  Data->Facts = getTableGenFacts(
      TargetInfo(File, Ctx).findTableGenTarget(WorkspaceDirectories), Ctx,
      TableGenJob::Patterns);
  // Among incomplete patterns, a wrong one could be the only one left.
  const TableGenRecords *Records = Data->Facts.Records.get();
  if (!Records || !Records->isComplete())
    return;
  Data->Index = Records->getCache().getOrCompute<PatternsByOpcode>(
      {}, [&] { return indexPatterns(Records->Patterns); });
  Data->FalsePredicates =
      findFalsePredicates(*Records, File, FunctionName, Ctx);
}

PatternFinder::~PatternFinder() = default;

StringRef PatternFinder::getErrorMessage() const {
  return Data->Facts.ErrorMessage;
}

static bool isInMatchTable(const TableGenPattern &Pattern,
                           Selector UsedSelector) {
  if (UsedSelector == Selector::GlobalISel)
    return Pattern.IsInGlobalISel;
  return Pattern.IsInSelectionDAG &&
         (UsedSelector == Selector::SelectionDAG || Pattern.IsInFastISel);
}

static bool canBeOutput(const Instruction &Instr,
                        const TableGenPattern::Output &Output) {
  auto HasOperand = [&](StringRef Fixed) {
    return llvm::any_of(Instr.getArguments(), [&](const Operand &Op) {
      // An immediate is sign-extended from its type, which is unknown here.
      int64_t FixedValue, Value;
      if (!Fixed.getAsInteger(10, FixedValue))
        return !Lexer(Op.Text).next().Text.getAsInteger(10, Value) &&
               (Value == FixedValue || Value == int32_t(FixedValue));
      return Op.getReg() == Fixed;
    });
  };
  return Instr.Opcode == Output.Opcode &&
         llvm::all_of(Output.FixedOperands, HasOperand);
}

/// Returns whether \p Instr is one of the instructions that \p Pattern creates,
/// and \p SelectedBody has all the others.
static bool hasAllOutputs(const TableGenPattern &Pattern,
                          const Instruction &Instr, const Body &SelectedBody) {
  auto IsInBody = [&](const TableGenPattern::Output &Output) {
    // These are emitted as a COPY, or not at all.
    return llvm::is_contained({"COPY", "COPY_TO_REGCLASS", "EXTRACT_SUBREG",
                               "IMPLICIT_DEF", "INSERT_SUBREG", "SUBREG_TO_REG",
                               "REG_SEQUENCE"},
                              Output.Opcode) ||
           llvm::any_of(SelectedBody.Instructions, [&](const Instruction &I) {
             return canBeOutput(I, Output);
           });
  };
  return llvm::any_of(Pattern.Outputs, std::bind_front(canBeOutput, Instr)) &&
         (Pattern.Outputs.size() == 1 ||
          llvm::all_of(Pattern.Outputs, IsInBody));
}

static void narrowBySource(PatternList &Patterns, Selector UsedSelector,
                           StringRef Source) {
  const bool IsGlobalISel = UsedSelector == Selector::GlobalISel;
  const SourceOperation Operation =
      IsGlobalISel ? SourceOperation::parseGenericInstruction(Source)
                   : SourceOperation::parseIRInstruction(Source);
  if (!Operation.isKnown())
    return;
  // If no root matches, the DAG's combines or its legalizer replaced the
  // operation. GlobalISel's did so in earlier passes, so there C++ code
  // selected the instruction.
  const auto MatchesRoot = [&](const TableGenPattern *Pattern) {
    return Operation.matchesRoot(*Pattern);
  };
  if (IsGlobalISel || llvm::any_of(Patterns, MatchesRoot))
    llvm::erase_if(Patterns, [&](const TableGenPattern *Pattern) {
      return !Operation.canBecomeRoot(*Pattern);
    });
  // If no pattern has the operation's type, the type was legalized.
  if (llvm::any_of(Patterns, [&](const TableGenPattern *Pattern) {
        return MatchesRoot(Pattern) && Operation.matchesType(*Pattern);
      }))
    llvm::erase_if(Patterns, [&](const TableGenPattern *Pattern) {
      return !Pattern->ValueTypes.empty() && !Operation.matchesType(*Pattern);
    });
}

static PatternCandidate createCandidate(const TableGenPattern &Pattern,
                                        const TableGenRecords &Records) {
  PatternCandidate Candidate{.Text = Pattern.Text};
  for (auto [Index, RecordLoc] : llvm::enumerate(Pattern.Locations)) {
    PatternCandidate::Location &Loc =
        Index ? Candidate.Instantiations.emplace_back() : Candidate.Definition;
    Loc.File = Records.getFile(RecordLoc).Path;
    Loc.Line = Records.getPosition(RecordLoc).Line + 1;
  }
  return Candidate;
}

std::vector<PatternCandidate>
PatternFinder::findPatterns(Selector UsedSelector, const Body &SelectedBody,
                            const Instruction &Instr, StringRef Source) const {
  // Selectors create most copies without a pattern.
  if (!Data->Index || Instr.Opcode == "COPY")
    return {};
  PatternList Patterns = Data->Index->Lists.lookup(Instr.Opcode);
  llvm::erase_if(Patterns, [&](const TableGenPattern *Pattern) {
    return !isInMatchTable(*Pattern, UsedSelector) ||
           llvm::any_of(Pattern->Predicates,
                        [&](uint32_t Index) {
                          return Data->FalsePredicates.test(Index);
                        }) ||
           !hasAllOutputs(*Pattern, Instr, SelectedBody);
  });
  narrowBySource(Patterns, UsedSelector, Source);
  // The records of anonymous patterns are in no useful order.
  std::ranges::stable_sort(Patterns, {}, [](const TableGenPattern *Pattern) {
    const TableGenLocation Outermost = Pattern->Locations.empty()
                                           ? TableGenLocation()
                                           : Pattern->Locations.back();
    return std::pair(Outermost.FileIndex, Outermost.Offset);
  });
  std::vector<PatternCandidate> Candidates;
  Candidates.reserve(Patterns.size());
  for (const TableGenPattern *Pattern : Patterns)
    Candidates.push_back(createCandidate(*Pattern, *Data->Facts.Records));
  return Candidates;
}

} // namespace mirls
