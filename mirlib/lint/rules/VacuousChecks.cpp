#include "mirlib/lint/CheckedLanguage.h"
#include "mirlib/lint/PassRuns.h"
#include "mirlib/test/Directives.h"
#include "mirlib/test/TestRunner.h"
#include <set>

namespace mirls::rules {

/// Returns the parts of \p Function that count as a change. Passes update
/// liveness flags and properties also in code that they leave alone.
static std::vector<std::string> getComparedParts(const Document &Function) {
  std::vector<std::string> Parts;
  for (const Instruction &I : Function.getBody().Instructions) {
    std::string &Text = Parts.emplace_back(I.formatOperation());
    for (const Operand &Def : I.getLeadingDefs())
      Text += formatv(" {0}:{1}", Def.getReg(), Def.getRegClass());
  }
  if (const YamlNode *Frame = Function.getYaml().findChild("frameInfo"))
    if (const YamlNode *SavePoint = Frame->findChild("savePoint"))
      Parts.push_back(SavePoint->Text.str());
  return Parts;
}

static bool isFunctionChanged(StringRef Name, const SourceFile &Before,
                              const SourceFile &After) {
  const Section *Old = Before.findFunction(Name),
                *New = After.findFunction(Name);
  return Old && New &&
         getComparedParts(*Old->Doc) != getComparedParts(*New->Doc);
}

/// Returns the result of the RUN line of \p C, if it ran one llc successfully.
static std::optional<TestResult> runCurrentLine(const RunContext &C,
                                                TestOptions Options) {
  std::optional<TestResult> Result = llvm::expectedToOptional(
      runTest(C.File, C.createAnalysisContext(), Options));
  if (!Result || Result->Log.Outputs.size() != 1 ||
      !Result->Log.Outputs.front().IsSuccess)
    return std::nullopt;
  return Result;
}

/// FileCheck matches the directives from each label on independently. Returns
/// those groups that have a check and none of \p FailingLines.
static std::vector<ArrayRef<OwnedDirective>>
findPassingGroups(ArrayRef<OwnedDirective> Directives,
                  const std::set<uint32_t> &FailingLines) {
  auto IsLabel = [](const OwnedDirective &Directive) {
    return Directive.Kind == CheckDirective::Label;
  };
  std::vector<ArrayRef<OwnedDirective>> Groups;
  while (!Directives.empty()) {
    const ArrayRef<OwnedDirective> Group = Directives.take_front(
        1 + Directives.drop_front().take_until(IsLabel).size());
    Directives = Directives.drop_front(Group.size());
    // FileCheck stops at a label that it does not find.
    if (IsLabel(Group.front()) &&
        FailingLines.contains(Group.front().getLine()))
      return {};
    Groups.push_back(Group);
  }
  // A function may have several labels, and one failing check suffices.
  std::set<const Section *> TestedFunctions;
  for (const ArrayRef<OwnedDirective> Group : Groups)
    if (llvm::any_of(Group, [&](const OwnedDirective &Directive) {
          return FailingLines.contains(Directive.getLine());
        }))
      for (const OwnedDirective &Directive : Group)
        TestedFunctions.insert(Directive.Owner);
  llvm::erase_if(Groups, [&](ArrayRef<OwnedDirective> Group) {
    return TestedFunctions.contains(nullptr) || llvm::all_of(Group, IsLabel) ||
           TestedFunctions.contains(Group.front().Owner);
  });
  return Groups;
}

static void checkVacuousChecks(RunContext &C) {
  if (!canRunPasses(C) || C.File.getLanguage() != Language::MIR ||
      disablePasses(C.Config.Flags) == C.Config.Flags)
    return;
  const auto &Commands = C.File.getTestScript().FileCheckCommands;
  auto ChecksThisOutput = [&](const FileCheckCommand &Command) {
    return Command.SourceLlc == C.Config.Command;
  };
  const auto Check = llvm::find_if(Commands, ChecksThisOutput);
  if (llvm::count_if(Commands, ChecksThisOutput) != 1 ||
      !Check->ChecksTestFile ||
      getCheckedLanguage(*Check) != OutputLanguage::MIR)
    return;
  const std::optional<TestResult> Disabled =
      runCurrentLine(C, {.DisablePasses = true});
  if (!Disabled)
    return;
  const std::vector<OwnedDirective> Directives =
      getOwnedDirectives(C.File, Check->Prefixes);
  std::set<uint32_t> FailingLines;
  for (const TestFailure &Failure : Disabled->Failures) {
    // For example, -implicit-check-not fails on no directive.
    if (!Failure.Expected)
      return;
    FailingLines.insert(Failure.Loc.Begin.Line);
  }
  const auto Groups = findPassingGroups(Directives, FailingLines);
  const std::optional<TestResult> Enabled =
      Groups.empty() ? std::nullopt : runCurrentLine(C, {});
  if (!Enabled || Enabled->Outcome != Verdict::Pass)
    return;

  const SourceFile::Ptr Before = SourceFile::parse(
                            "before.mir", Disabled->Log.Outputs[0].Output),
                        After = SourceFile::parse(
                            "after.mir", Enabled->Log.Outputs[0].Output);
  const std::string Passes = formatPassFlags(C.Config.Flags);
  std::set<StringRef> VisitedNames;
  auto CheckFunction = [&](StringRef Name, const OwnedDirective &Directive) {
    if (VisitedNames.insert(Name).second &&
        isFunctionChanged(Name, *Before, *After))
      C.reportDiagnostic(
          Directive.ParentSection->getRange(Directive.getName()),
          formatv(
              "{0} changes '{1}', but its checks also pass when no pass runs",
              Passes, Name));
  };
  for (const ArrayRef<OwnedDirective> Group : Groups)
    for (const OwnedDirective &Directive : Group)
      if (Directive.Owner)
        CheckFunction(Directive.getFunctionName(), Directive);
}

extern const Rule VacuousChecks = {
    .Name = "vacuous-checks",
    .Group = RuleGroup::Passes,
    .Level = Severity::Warning,
    .Summary = "The RUN line's passes change a function, but its checks also "
               "pass under `-run-pass=none`, so they do not test the change.",
    .Details =
        "A function that the passes leave alone, or in which they change "
        "only register flags and live-ins, is not reported.",
    .Example = "# RUN: llc -mtriple=aarch64 -run-pass=aarch64-expand-pseudo -o "
               "- %s | FileCheck %s\n"
               "; CHECK-LABEL: name: f\n"
               "; CHECK: $w0 = MOV\n"
               "$w0 = MOVi32imm 7\n",
    .CheckRun = checkVacuousChecks};

} // namespace mirls::rules
