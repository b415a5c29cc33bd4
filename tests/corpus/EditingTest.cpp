// Compares the editor features with LLVM on LLVM's tests.

#include "mirlib/ide/navigation/PhysicalRegisters.h"
#include "mirlib/query/Inspection.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include "llvm/ADT/SetVector.h"

using namespace mirls;
using namespace mirls::test;

static std::string compareEdges(const Section &Function,
                                const FunctionFacts &Facts,
                                const TargetInfo &Target) {
  const ControlFlow CFG = Target.computeControlFlow(Function->getBody());
  if (Facts.Blocks.size() != Function->getBody().Blocks.size())
    return "the number of blocks differs";
  for (auto [Index, Block] : llvm::enumerate(Facts.Blocks)) {
    // Compare sets, because LLVM keeps duplicate successors.
    llvm::SetVector<uint32_t> Actual,
        Expected(llvm::from_range, Block.Successors);
    for (const ControlFlow::Edge &OutEdge : CFG.getSuccessors(Index))
      Actual.insert(OutEdge.TargetBlock);
    if (Actual != Expected)
      return formatv("the successors of block {0} differ", Index);
  }
  return "";
}

/// Checks that each write that reaches \p Read lists \p Read among its reads.
static std::string checkSymmetry(const SourceFile &File, Reference Read,
                                 const TargetInfo &Target) {
  const std::optional<RegisterValue> Value = computeRegisterValue(Read, Target);
  for (NavigationLink Write :
       Value ? Value->Writes : std::vector<NavigationLink>()) {
    const std::optional<Reference> WriteRef =
        findReferenceAt(File, Write.Loc.Begin);
    if (WriteRef && WriteRef->getRange() == Write.Loc &&
        WriteRef->Occ->isDef() &&
        !llvm::is_contained(
            computeRegisterValue(*WriteRef, Target)->Reads,
            NavigationLink{Read.getRange(), NavigationLink::Read}))
      return formatv("line {0} does not reach line {1}",
                     Write.Loc.Begin.Line + 1, Read.getRange().Begin.Line + 1);
  }
  return "";
}

/// Each read that \p Write reaches must list that write in turn.
static std::string checkReadsOfWrite(const SourceFile &File, Reference Write,
                                     const TargetInfo &Target) {
  const std::optional<RegisterValue> Value =
      computeRegisterValue(Write, Target);
  for (NavigationLink Use :
       Value ? Value->Reads : std::vector<NavigationLink>()) {
    const std::optional<Reference> Read = findReferenceAt(File, Use.Loc.Begin);
    if (Read && Read->getRange() == Use.Loc &&
        Read->Occ->Role == SymbolRole::Use &&
        llvm::none_of(
            computeRegisterValue(*Read, Target)->Writes,
            [&](NavigationLink Def) { return Def.Loc == Write.getRange(); }))
      return formatv("line {0} is not reached by line {1}",
                     Use.Loc.Begin.Line + 1, Write.getRange().Begin.Line + 1);
  }
  return "";
}

TEST_CASE("CFG edges equal LLVM's, and def-use links are symmetric") {
  std::atomic<size_t> NumBlocks = 0, NumReads = 0;
  checkEachFile(
      samplePaths(findCorpusFiles(), 12),
      [&](const SourceFile::Ptr &File) -> std::string {
        const TargetInfo Target(*File, getTestContext());
        std::vector<const Section *> Functions;
        for (const Section &Function : File->getFunctions())
          if (Function->getBody().Blocks.size() > 1)
            Functions.push_back(&Function);
        const std::vector<FactsPtr> Facts = inspectFunctions(
            *File, Functions, FactKind::Structure, getTestContext());
        for (auto [Function, LLVMFacts] : llvm::zip_equal(Functions, Facts)) {
          if (!LLVMFacts->IsValid)
            continue;
          NumBlocks += LLVMFacts->Blocks.size();
          std::string ErrorMessage =
              compareEdges(*Function, *LLVMFacts, Target);
          for (const Occurrence &Occ : (*Function)->getIndex().getOccurrences())
            if (const Reference Register{Function, &Occ};
                ErrorMessage.empty() && Occ.isInInstruction() &&
                isPhysRegAccess(Register) &&
                (*Function)->getBody().Instructions[Occ.InstrIndex].Opcode !=
                    "BUNDLE") {
              if (Occ.Role == SymbolRole::Use)
                ErrorMessage = checkSymmetry(*File, Register, Target);
              else if (Occ.isDef())
                ErrorMessage = checkReadsOfWrite(*File, Register, Target);
              NumReads += Occ.Role == SymbolRole::Use;
            }
          if (!ErrorMessage.empty())
            return (*Function)->getName().str() + ": " + ErrorMessage;
        }
        return "";
      });
  WARN(NumBlocks << " blocks, " << NumReads << " reads");
  CHECK(NumBlocks > 0);
  CHECK(NumReads > 0);
}

TEST_CASE("no feature crashes or returns a range outside the file, at a sample "
          "of tokens") {
  std::vector<std::string> Arguments = {"exercise", "--every=499",
                                        "--slow=600000"};
  llvm::append_range(Arguments, samplePaths(findCorpusFiles(), 10));
  const ProcessResult Result = runMirls(Arguments);
  CHECK_CONTAINS(Result.Stdout, "files, 0 problems");
}
