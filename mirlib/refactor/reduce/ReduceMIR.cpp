// Chooses the transformations of a MIR file.

#include "mirlib/backend/Describe.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/refactor/reduce/MIRTransforms.h"
#include "mirlib/refactor/reduce/Phases.h"
#include "mirlib/support/Diff.h"

namespace mirls {

namespace {

class MIRReducer {
public:
  explicit MIRReducer(Reducer &R) : R(R) {}

  void reduceFile();

private:
  void classifyOpcodes();
  std::vector<TextEdit> computeEdits(const Candidate &Input,
                                     MIRTransform Transform,
                                     TargetSelector &Selector) const;
  Candidate applyTransform(const Candidate &Input, MIRTransform Transform,
                           TargetSelector Selector = {}) const;
  Candidate applyTransforms(ArrayRef<MIRTransform> Transforms) const;
  void runDeltaPass(MIRTransform Transform, bool MustEraseInstructions = false);
  void runAllOrEach(ArrayRef<MIRTransform> Transforms);
  void printCanonicalText();
  bool eraseIRSection();
  void sliceAtFailingInstruction();
  void runRound();

  Reducer &R;
  TerminatorOpcodes Opcodes;
};

} // namespace

void MIRReducer::classifyOpcodes() {
  std::string RunLineText = "# RUN: llc %s";
  for (StringRef Flag : getLlcFlagNames(LlcFlagClass::SelectsArchitecture))
    if (R.getBest().Flags.hasFlag(Flag))
      RunLineText +=
          formatv(" -{0}={1}", Flag, R.getBest().Flags.getValue(Flag));
  const SourceFile::Ptr Stub = SourceFile::parse("target.mir", RunLineText);
  std::vector<StringRef> Names;
  for (const Section &Function : R.getBest().File->getFunctions())
    for (const Instruction &I : Function->getBody().Instructions)
      Names.push_back(I.Opcode);
  llvm::sort(Names);
  Names.erase(llvm::unique(Names), Names.end());

  const TargetInfo Target(*Stub, R.getContext());
  Target.fetchOpcodes(Names);
  for (StringRef Name : Names)
    if (const OpcodeDescription *Opcode = Target.findOpcode(Name)) {
      if (Opcode->hasProperty("isTerminator"))
        Opcodes.Terminators.insert(Name);
      if (Opcode->hasProperty("isReturn"))
        Opcodes.Returns.insert(Name);
    }
}

std::vector<TextEdit> MIRReducer::computeEdits(const Candidate &Input,
                                               MIRTransform Transform,
                                               TargetSelector &Selector) const {
  std::vector<TextEdit> Edits;
  for (const Section &Function : Input.File->getFunctions())
    Transform({Function, Opcodes, Selector, Edits});
  return Edits;
}

Candidate MIRReducer::applyTransform(const Candidate &Input,
                                     MIRTransform Transform,
                                     TargetSelector Selector) const {
  std::vector<TextEdit> Edits = computeEdits(Input, Transform, Selector);
  return Edits.empty() ? Input
                       : Input.replaceText(applyEdits(Input.File->getText(),
                                                      std::move(Edits)));
}

Candidate MIRReducer::applyTransforms(ArrayRef<MIRTransform> Transforms) const {
  Candidate Result = R.getBest();
  for (const MIRTransform Transform : Transforms)
    Result = applyTransform(Result, Transform);
  return Result;
}

/// Counts an instruction that only provides a value as half an instruction.
static size_t computeInstructionCost(const Candidate &Input) {
  size_t Cost = 0;
  for (const Section &Function : Input.File->getFunctions())
    for (const Instruction &I : Function->getBody().Instructions) {
      const bool IsInput =
          I.Opcode.ends_with("IMPLICIT_DEF") ||
          (I.Opcode == "COPY" && I.Operands.size() == 2 &&
           I.Operands[0].isVirtual() && I.Operands[1].isPhysical());
      Cost += IsInput ? 1 : 2;
    }
  return Cost;
}

void MIRReducer::runDeltaPass(MIRTransform Transform,
                              bool MustEraseInstructions) {
  R.runDeltaPass(
      [&] {
        TargetSelector Counter = TargetSelector::createEmpty();
        computeEdits(R.getBest(), Transform, Counter);
        return Counter.VisitedCount;
      },
      [&](TargetSelector Selector) -> std::optional<Candidate> {
        Candidate Result = applyTransform(R.getBest(), Transform, Selector);
        if (MustEraseInstructions && computeInstructionCost(Result) >=
                                         computeInstructionCost(R.getBest()))
          return std::nullopt;
        return Result;
      });
}

/// Tries all of \p Transforms at once, which usually succeeds, and otherwise
/// runs a delta pass of each.
void MIRReducer::runAllOrEach(ArrayRef<MIRTransform> Transforms) {
  if (!R.tryCandidate(applyTransforms(Transforms)))
    for (const MIRTransform Transform : Transforms)
      runDeltaPass(Transform);
}

/// Lets llc drop the comments and the default keys.
void MIRReducer::printCanonicalText() {
  Candidate Printer{R.getBest().File, R.getBest().Flags.dropPassFlags()};
  Printer.Flags.eraseFlag("filetype");
  Printer.Flags.addFlag("run-pass", "none");
  Printer.Flags.setFlag("simplify-mir");
  if (const LlcResult Result = Printer.runLlc(R.getContext());
      Result.isSuccess())
    R.tryCandidate(R.getBest()
                       .replaceText(Result.Stdout)
                       .keepFunctions(R.getBest().getFunctionNames()));
}

/// Returns whether the best candidate then has no IR section.
bool MIRReducer::eraseIRSection() {
  if (!R.getBest().File->getIRSection())
    return true;
  // The section holds the features until they are flags.
  moveSubtargetToFlags(R);
  const StringRef IR = (*R.getBest().File->getIRSection())->getText();
  return !IR.contains("\"target-features\"") &&
         !IR.contains("\"target-cpu\"") &&
         !R.getBest().File->getFunctions().empty() &&
         R.tryCandidate(
             applyTransforms(mirtransform::eraseIRNames).replaceIR(""));
}

void MIRReducer::sliceAtFailingInstruction() {
  const std::optional<uint32_t> Index = R.findFailingInstruction();
  if (!Index)
    return;
  std::vector<Reducer::Generator> Generators;
  for (const MIRTransform Transform :
       {mirtransform::keepInstructions, mirtransform::keepSlice})
    Generators.emplace_back([&, Transform] {
      return applyTransform(R.getBest(), Transform,
                            TargetSelector::createSingle(*Index));
    });
  R.acceptFirst(Generators);
}

void MIRReducer::runRound() {
  using namespace mirtransform;
  R.beginPhase("machine instructions");
  runDeltaPass(extractInstructions, /*MustEraseInstructions=*/true);
  R.beginPhase("machine blocks");
  runDeltaPass(mergeBlocks);
  runDeltaPass(eraseInstructions, /*MustEraseInstructions=*/true);
  R.beginPhase("machine operands");
  runDeltaPass(markUsesUndef);
  runAllOrEach({eraseInstructionAttributes, eraseMemoryOperands, eraseFlags,
                eraseBlockAttributes});
  runDeltaPass(eraseImplicitOperands);
  runDeltaPass(eraseLiveIns);
  R.beginPhase("keys");
  runDeltaPass(eraseKeys);
  runDeltaPass(eraseStackFields);
  if (!eraseIRSection()) {
    runDeltaPass(eraseIRNames);
    R.tryCandidate(R.getBest().keepFunctions(R.getBest().getFunctionNames()));
    reduceIRSection(R);
  }
}

void MIRReducer::reduceFile() {
  using namespace mirtransform;
  R.beginPhase("MIR annotations");
  printCanonicalText();
  classifyOpcodes();
  // These refer to instructions, and would be stale in most candidates.
  const MIRTransform DependentData[] = {
      eraseInstructionTables,     inlineRegisterTable, eraseDebugInstructions,
      eraseInstructionAttributes, eraseIRNames,        eraseFlags};
  if (!R.tryCandidate(applyTransforms(DependentData)))
    for (const MIRTransform Transform : DependentData)
      R.tryCandidate(applyTransforms(Transform));
  sliceAtFailingInstruction();
  // Later candidates are faster to parse without the IR's bodies.
  if (!eraseIRSection())
    reduceIRSection(R);
  R.tryCandidate(applyTransforms(mergeBlocks));
  // The failing instruction, the definition of its operands and a return.
  R.runToFixedPoint(3, [&] { runRound(); });
  R.tryCandidate(applyTransforms(renumberSymbols));
}

void reduceMIRFile(Reducer &R) { MIRReducer(R).reduceFile(); }

} // namespace mirls
