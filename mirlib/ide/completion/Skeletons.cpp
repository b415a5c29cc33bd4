// Completes an empty file with a test template. Each template passes without
// changes.

#include "mirlib/ide/completion/Completer.h"
#include "mirlib/trace/DefaultPipeline.h"

namespace mirls {

namespace {

/// The target-specific names for a function that adds its two arguments.
struct SkeletonTarget {
  StringRef Triple, FirstArgReg, SecondArgReg, Type, Bank, Class;
  /// AddOpcode takes the two source registers, followed by AddExtraOperands.
  StringRef AddOpcode, AddExtraOperands, ReturnPrefix;
};

struct SkeletonStage {
  enum RegisterForm { Generic, RegBankSelected, Selected, Allocated };

  StringRef Name;
  PassRole Pass;
  StringRef Keys;
  RegisterForm Form;
};

} // namespace

constexpr SkeletonTarget Targets[] = {
    {"aarch64", "$x0", "$x1", "s64", "gpr", "gpr64", "ADDXrr", "",
     "RET_ReallyLR "},
    {"armv7", "$r0", "$r1", "s32", "gprb", "gpr", "ADDrr",
     ", 14, $noreg, $noreg", "BX_RET 14, $noreg, "},
    {"thumbv7", "$r0", "$r1", "s32", "gprb", "rgpr", "t2ADDrr",
     ", 14, $noreg, $noreg", "tBX_RET 14, $noreg, "},
    {"riscv32", "$x10", "$x11", "s32", "gprb", "gpr", "ADD", "", "PseudoRET "},
    {"riscv64", "$x10", "$x11", "s64", "gprb", "gpr", "ADD", "", "PseudoRET "}};

constexpr SkeletonStage Stages[] = {
    {"legalizer", PassRole::Legalizer, "", SkeletonStage::Generic},
    {"regbankselect", PassRole::RegBankSelect, "legalized: true\n",
     SkeletonStage::Generic},
    {"instruction-select", PassRole::InstructionSelect,
     "legalized: true\nregBankSelected: true\n",
     SkeletonStage::RegBankSelected},
    {"before register allocation", PassRole::PeepholeOptimizer, "",
     SkeletonStage::Selected},
    {"after register allocation", PassRole::CopyPropagation, "",
     SkeletonStage::Allocated}};

static std::string formatInstructions(const SkeletonTarget &Target,
                                      SkeletonStage::RegisterForm Form) {
  if (Form == SkeletonStage::Allocated)
    return formatv("    {0} = {2} {0}, {1}{3}\n", Target.FirstArgReg,
                   Target.SecondArgReg, Target.AddOpcode,
                   Target.AddExtraOperands);
  const bool IsSelected = Form == SkeletonStage::Selected;
  const std::string Class =
      IsSelected
          ? Target.Class.str()
          : formatv("{0}({1})",
                    Form == SkeletonStage::RegBankSelected ? Target.Bank : "_",
                    Target.Type);
  return formatv("    %0:{2} = COPY {0}\n"
                 "    %1:{2} = COPY {1}\n"
                 "    %2:{2} = {3} %0, %1{4}\n"
                 "    {0} = COPY %2\n",
                 Target.FirstArgReg, Target.SecondArgReg, Class,
                 IsSelected ? Target.AddOpcode : "G_ADD",
                 IsSelected ? Target.AddExtraOperands : "");
}

/// Returns the text of the test. \p Pass and \p Name are inserted verbatim, and
/// \p Escape is applied to the function body.
static std::string
formatTestFile(const SkeletonTarget &Target, const SkeletonStage &Stage,
               StringRef Pass, StringRef Name,
               llvm::function_ref<std::string(StringRef)> Escape) {
  const std::string Body =
      formatv("    liveins: {0}, {1}\n\n{2}    {3}implicit {0}\n",
              Target.FirstArgReg, Target.SecondArgReg,
              formatInstructions(Target, Stage.Form), Target.ReturnPrefix);
  return formatv("# RUN: llc -mtriple={0} -run-pass={1} -verify-machineinstrs "
                 "%s -o - | FileCheck %s\n"
                 "---\nname: {2}\n{3}tracksRegLiveness: true\nbody: |\n"
                 "  bb.0:\n    ; CHECK-LABEL: name: {2}\n{4}...\n",
                 Target.Triple, Pass, Name, Stage.Keys, Escape(Body));
}

bool completeSkeleton(Completer &C) {
  C.extendWordBackward(isIdentifierChar);
  auto IsBlank = [](StringRef Text) {
    Text.consume_front(ByteOrderMark);
    return Text.ltrim().empty();
  };
  if (C.File.getSections().size() > 1 ||
      C.File.getLanguage() != Language::MIR ||
      !IsBlank(sliceBetween(C.Sec->getText().begin(), C.getWord().begin())) ||
      !IsBlank(sliceBetween(C.getCursor(), C.Sec->getText().end()))) {
    C.dropWordPrefix(C.getWord().size());
    return false;
  }
  for (const SkeletonTarget &Target : Targets)
    for (const SkeletonStage &Stage : Stages)
      if (CompletionItem *Item = C.addCandidate(
              CompletionItem::Skeleton,
              (Target.Triple + " " + Stage.Name).str(), "new test")) {
        const std::string Pass = findPassName(
            Stage.Pass, C.File, {{{{"mtriple", Target.Triple.str()}}}}, C.Ctx);
        Item->InsertText = formatTestFile(Target, Stage, Pass, "test",
                                          std::mem_fn(&StringRef::str));
        Item->Snippet = formatTestFile(Target, Stage, "${2:" + Pass + "}",
                                       "${1:test}", escapeSnippet);
      }
  return true;
}

} // namespace mirls
