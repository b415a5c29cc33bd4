#include "mirlib/refactor/MakeTest.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/refactor/MinimalIR.h"
#include "mirlib/refactor/PassChecks.h"
#include "mirlib/refactor/PassInputPlan.h"
#include "mirlib/refactor/Simplify.h"
#include "mirlib/refactor/SubtargetAttributes.h"
#include "mirlib/refactor/reduce/Reduce.h"
#include "mirlib/test/ValidationRun.h"

using llvm::createStringError;
using llvm::Expected;

namespace mirls {

namespace {

/// A test without checks, and the flags of its RUN line.
using TestDraft = Candidate;

class TestMaker {
public:
  TestMaker(const SourceFile &File, const FunctionHandle &Function,
            const Configuration &Config, PassInputPlan Plan,
            const AnalysisContext &Ctx)
      : File(File), Function(Function), Config(Config), Plan(std::move(Plan)),
        Ctx(Ctx), Input(extractPassInput(File, Function)) {}

  Expected<GeneratedTest> createTest();

private:
  StringRef getPassName() const {
    return StringRef(Plan.Pass).split(',').first;
  }
  PrintedFunction print(const SourceFile::Ptr &Text, LlcFlags Flags,
                        StringRef ExtraFlag = "") const;
  Expected<GeneratedTest> createReproducer(LlcFlags Flags) const;
  Expected<TestDraft> createSimplifiedDraft(const LlcFlags &Flags,
                                            StringRef Text) const;
  std::vector<TestDraft> createMIRDrafts(std::string &Error) const;
  std::string findLostState(const TestDraft &Draft) const;
  Expected<GeneratedTest> createPipelineTest(const std::string &Reason) const;
  Expected<GeneratedTest> addChecks(const TestDraft &Draft,
                                    const LlcFlags &FlagsWithoutPass,
                                    bool &FailsWithoutPass) const;

  const SourceFile &File;
  const FunctionHandle &Function;
  const Configuration &Config;
  const PassInputPlan Plan;
  const AnalysisContext &Ctx;
  const SourceFile::Ptr Input;
  /// The function before and after the pass, in the uninterrupted pipeline.
  PrintedFunction Before, After;
  std::vector<KeyDifference> Changes;
};

} // namespace

static Expected<TestDraft> createTestDraft(Language Lang, const LlcFlags &Flags,
                                           StringRef Text) {
  Expected<std::string> Command = formatLlcCommand(Flags);
  if (!Command)
    return Command.takeError();
  const GeneratedTest Test{formatv("{0} RUN: {1} %s -o - | FileCheck %s\n{2}",
                                   Lang == Language::MIR ? '#' : ';', *Command,
                                   Text),
                           Lang};
  return TestDraft{Test.parse(), Flags};
}

static LlcFlags addVerifierFlag(LlcFlags Flags) {
  Flags.setFlag("verify-machineinstrs");
  return Flags;
}

PrintedFunction TestMaker::print(const SourceFile::Ptr &Text, LlcFlags Flags,
                                 StringRef ExtraFlag) const {
  if (!ExtraFlag.empty())
    Flags.setFlag(ExtraFlag.str());
  return printFunction({Text, std::move(Flags)}, Function.Name, Ctx);
}

Expected<GeneratedTest> TestMaker::createReproducer(LlcFlags Flags) const {
  Flags.eraseFlag("simplify-mir");
  Expected<std::optional<GeneratedTest>> Test = reduceFailure(
      File.getLanguage() == Input->getLanguage() ? File : *Input,
      {.Function = Function.Name, .Flags = std::move(Flags)}, Ctx);
  if (!Test)
    return Test.takeError();
  const LlcResult &Result = (Before.Function ? After : Before).Result;
  if (!*Test)
    return createStringError(formatv(
        "llc cannot compile {0}() up to '{1}': {2}", Function.Name, Plan.Pass,
        Result.isSuccess() ? "the function is missing from the output"
                           : getFirstErrorMessage(Result)));
  (*Test)->Notes.insert(
      (*Test)->Notes.begin(),
      formatv("llc fails {0} '{1}', so this is a reduced test that expects the "
              "failure",
              Before.Function ? "in" : "before", Plan.Pass));
  return std::move(**Test);
}

Expected<TestDraft> TestMaker::createSimplifiedDraft(const LlcFlags &Flags,
                                                     StringRef Text) const {
  Expected<TestDraft> Draft = createTestDraft(Language::MIR, Flags, Text);
  if (!Draft)
    return Draft;
  // Keep the live-ins that LLVM computed: they are the pass's actual input.
  SimplifyOptions Options;
  llvm::erase(Options.CleanUps, CleanUp::LiveIns);
  Expected<SimplifyResult> Test = simplifyTest(Draft->File, Ctx, Options);
  if (!Test)
    return Test.takeError();
  return TestDraft{Test->File, Flags};
}

/// Returns the tests that run only the pass, the simplest first. If there is
/// none, sets \p Error.
std::vector<TestDraft> TestMaker::createMIRDrafts(std::string &Error) const {
  Candidate Printed =
      Candidate::createFromSource(*Before.Output, getTargetFlags(Config));
  const std::string Text = removePrinterArtifacts(
      Printed.keepFunctions(Function.Name).File->getText());
  LlcFlags SubtargetFlags = Printed.Flags;
  if (findSubtargetWarnings(Before.Result.Stderr).empty())
    for (const SubtargetAttribute &Attribute :
         getSubtargetAttributes(*Before.Output->getIRSection()->Doc))
      if (!SubtargetFlags.hasFlag(Attribute.Flag))
        SubtargetFlags.addFlag(Attribute.Flag.str(), Attribute.Value.str());

  std::vector<TestDraft> Drafts;
  for (const LlcFlags *TargetFlags : {&SubtargetFlags, &Printed.Flags}) {
    const bool MovesSubtarget = TargetFlags == &SubtargetFlags;
    if (MovesSubtarget && SubtargetFlags == Printed.Flags)
      continue;
    LlcFlags Flags = *TargetFlags;
    Flags.addFlag("run-pass", getPassName().str());
    Expected<TestDraft> Draft =
        createSimplifiedDraft(addVerifierFlag(std::move(Flags)), Text);
    if (!Draft)
      Error = toString(Draft.takeError());
    // The attributes become flags only if the IR section can then be dropped.
    else if (!MovesSubtarget || !Draft->File->getIRSection())
      Drafts.push_back(std::move(*Draft));
  }
  return Drafts;
}

/// Returns the reason why \p Draft does not give the pipeline's output, or an
/// empty string.
std::string TestMaker::findLostState(const TestDraft &Draft) const {
  const PrintedFunction Alone = print(Draft.File, Draft.Flags, "simplify-mir");
  if (!Alone.Function) {
    const PrintedFunction Reprinted =
        print(Draft.File, disablePasses(Draft.Flags));
    if (Reprinted.Function)
      return formatv("the MIR before '{0}' omits state that the pass needs: "
                     "alone, it fails with: {1}",
                     Plan.Pass, getFirstErrorMessage(Alone.Result));
    const std::vector<ParserError> Errors =
        parseParserErrors(Reprinted.Result.Stderr, Draft.File->getPath());
    return formatv("llc cannot read the MIR that it prints before '{0}': {1}",
                   Plan.Pass,
                   Errors.empty() ? getFirstErrorMessage(Reprinted.Result)
                                  : Errors.front().Message);
  }
  for (const KeyDifference &Difference :
       compareFunctionKeys(*After.Function->Doc, *Alone.Function->Doc)) {
    if (Difference.Key != "body" &&
        !std::ranges::contains(Changes, Difference.Key, &KeyDifference::Key))
      continue;
    auto Quote = [](const std::string &Line) {
      return Line.empty() ? "nothing" : "'" + Line + "'";
    };
    return formatv(
        "MIR loses state before '{0}', such as a field of the "
        "target's MachineFunctionInfo or an analysis: in '{1}:', the "
        "pipeline gives {2} where the pass alone gives {3}",
        Plan.Pass, Difference.Key, Quote(Difference.OldLine),
        Quote(Difference.NewLine));
  }
  return "";
}

Expected<GeneratedTest> TestMaker::addChecks(const TestDraft &Draft,
                                             const LlcFlags &FlagsWithoutPass,
                                             bool &FailsWithoutPass) const {
  const PrintedFunction WithPass = print(Draft.File, Draft.Flags);
  Expected<PassChecks> Checks =
      WithPass.Function
          ? generatePassChecks(*Draft.File, WithPass,
                               print(Draft.File, FlagsWithoutPass), Ctx)
          : createStringError(getFirstErrorMessage(WithPass.Result));
  if (!Checks)
    return createStringError(formatv("a test of '{0}' would fail: {1}",
                                     Plan.Pass, toString(Checks.takeError())));
  FailsWithoutPass = Checks->FailsWithoutPass;
  GeneratedTest Test{std::move(Checks->Text), Draft.File->getLanguage()};
  if (Changes.empty())
    Test.Notes.push_back(
        formatv("'{0}' does not change {1}(), so the test also passes without "
                "it; --list-passes marks the passes that do",
                Plan.Pass, Function.Name));
  else if (!FailsWithoutPass)
    Test.Notes.push_back(formatv("the checks cannot detect what '{0}' changes, "
                                 "so the test also passes without it",
                                 Plan.Pass));
  return Test;
}

Expected<GeneratedTest>
TestMaker::createPipelineTest(const std::string &Reason) const {
  Candidate Source = Candidate::createFromSource(*Input, Plan.OutputFlags)
                         .keepFunctions(Function.Name);
  // An earlier pass may fail verification without affecting this one.
  if (print(Source.File, Source.Flags, "verify-machineinstrs").Function)
    Source.Flags = addVerifierFlag(Source.Flags);
  Expected<TestDraft> Draft =
      createTestDraft(Source.File->getLanguage(), Source.Flags,
                      "\n" + removePrinterArtifacts(Source.File->getText()));
  if (!Draft)
    return Draft.takeError();
  bool FailsWithoutPass = false;
  Expected<GeneratedTest> Test =
      addChecks(*Draft, Candidate::createFromSource(*Input, Plan.Flags).Flags,
                FailsWithoutPass);
  if (!Test)
    return createStringError(Reason + "; " + toString(Test.takeError()));
  Test->Notes.insert(Test->Notes.begin(),
                     {Reason, Source.isMIR()
                                  ? "the test runs the earlier passes too"
                                  : "the test is IR, with -stop-after; save it "
                                    "as a .ll file"});
  return Test;
}

Expected<GeneratedTest> TestMaker::createTest() {
  const LlcFlags OutputFlags = getReferenceFlags(Plan.OutputFlags, Config);
  Before = print(Input, getReferenceFlags(Plan.Flags, Config));
  After = print(Input, OutputFlags);
  if (!Before.Function || !Before.Output->getIRSection() || !After.Function)
    return createReproducer(OutputFlags);
  Changes = compareFunctionKeys(*Before.Function->Doc, *After.Function->Doc);

  std::string Reason;
  for (const TestDraft &Draft : createMIRDrafts(Reason)) {
    Reason = findLostState(Draft);
    if (!Reason.empty())
      continue;
    bool FailsWithoutPass = false;
    Expected<GeneratedTest> Test =
        addChecks(Draft, disablePasses(Draft.Flags), FailsWithoutPass);
    if (Test && (FailsWithoutPass || Changes.empty()))
      return Test;
    Reason = Test ? formatv("reading the MIR before '{0}' has the same effect "
                            "as that pass",
                            Plan.Pass)
                  : toString(Test.takeError());
  }
  if (!print(Input, OutputFlags, "verify-machineinstrs").Function &&
      print(Input, Plan.Flags, "verify-machineinstrs").Function)
    return createReproducer(addVerifierFlag(OutputFlags));
  return createPipelineTest(Reason);
}

Expected<GeneratedTest> makeTest(const SourceFile &File,
                                 const FunctionHandle &Function, StringRef Pass,
                                 const AnalysisContext &Ctx) {
  Expected<Configuration> Config =
      getFirstConfiguration(File, Ctx.UserOverrides);
  if (!Config)
    return Config.takeError();
  Expected<PassInputPlan> Plan =
      planPassInput(File, Function, Pass, *Config, Ctx);
  if (!Plan)
    return Plan.takeError();
  // The overrides are part of the plan's flags, and so of the new RUN line.
  AnalysisContext CtxWithoutOverrides = Ctx;
  CtxWithoutOverrides.UserOverrides = {};
  return TestMaker(File, Function, *Config, std::move(*Plan),
                   CtxWithoutOverrides)
      .createTest();
}

} // namespace mirls
