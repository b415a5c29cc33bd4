#include "mirlib/test/assembly/UpdateAssemblyChecks.h"
#include "mirlib/test/LitFeatures.h"
#include "mirlib/test/LlcJobCache.h"
#include "mirlib/test/UpdateSteps.h"
#include "mirlib/test/assembly/WriteAssemblyChecks.h"

namespace mirls {

namespace {

class AssemblyCheckUpdater {
public:
  AssemblyCheckUpdater(const SourceFile::Ptr &File,
                       const UpdateOptions &Options, const ValidationRun &Run,
                       StringRef DefaultTriple, RewriteValidator &Validator)
      : File(File), Options(Options), Run(Run), DefaultTriple(DefaultTriple),
        Validator(Validator), AssemblyTable(Options), MIRTable(Options) {}

  std::expected<CheckUpdate, TestFailure> update();

private:
  std::string getTriple(const LlcCommand &Llc) const;
  std::optional<TestFailure> addOutput(const FileCheckCommand &Check);
  std::optional<TestFailure> findMixedPrefix() const;
  std::vector<uint32_t> getRegeneratedLines(const AssemblyCheckText &Checks);

  const SourceFile::Ptr File;
  const UpdateOptions &Options;
  /// A run of the test that recorded FileCheck's inputs without checking them.
  const ValidationRun &Run;
  const StringRef DefaultTriple;
  RewriteValidator &Validator;
  CheckTable AssemblyTable, MIRTable;
  std::vector<std::string> Notes;
};

} // namespace

std::string AssemblyCheckUpdater::getTriple(const LlcCommand &Llc) const {
  const Section *IR = File->getIRSection();
  for (StringRef Triple :
       {Llc.Flags.getValue("mtriple"), IR ? (*IR)->getIR().Triple : StringRef(),
        Llc.Flags.getValue("march")})
    if (!Triple.empty())
      return Triple.str();
  return DefaultTriple.str();
}

std::optional<TestFailure>
AssemblyCheckUpdater::addOutput(const FileCheckCommand &Check) {
  const TestScript &Script = File->getTestScript();
  const RunLine &Line = Script.RunLines[Check.RunLineNumber - 1];
  if (!isLlcPipedToFileCheck(Script, Check) || Line.IsConditional) {
    Notes.push_back(formatv("cannot generate checks for RUN line {0}: it is "
                            "not of the form 'llc %s | FileCheck %s'",
                            Line.Number));
    return std::nullopt;
  }
  auto CreateFailure = [&](const Twine &Reason) {
    return TestFailure{
        .Loc = Line.Loc,
        .Message = formatv("RUN line {0} {1}", Line.Number, Reason.str()),
        .RunLineNumber = Line.Number};
  };
  const LlcCommand &Llc = *Check.SourceLlc;
  if (Llc.Flags.getValue("debug-only") == "isel")
    return CreateFailure("prints a SelectionDAG, for which mirls cannot "
                         "generate checks");
  const std::string Triple = getTriple(Llc);
  const std::optional<AssemblyDialect> Dialect = getAssemblyDialect(Triple);
  if (!Dialect && !printsMIR(Llc.Flags))
    return CreateFailure("has the target '" + Triple +
                         "'; mirls generates assembly checks only for the "
                         "triples aarch64*, arm*, thumb*, riscv32*, riscv64*, "
                         "i386*, i686*, x86*, amdgcn* and r600*");
  const auto Input = findFileCheckInput(Run, Line);
  if (!Input)
    return Input.error();
  const StringRef Output = (*Input)->Input;
  if (Output.empty() && !Llc.Output && !Llc.readsStandardInput())
    return CreateFailure("lacks '-o -', and so pipes nothing to FileCheck");
  if (printsMIR(Llc.Flags) && Options.IncludeGeneratedFunctions)
    return CreateFailure("prints MIR, to which --include-generated-funcs does "
                         "not apply");
  if (printsMIR(Llc.Flags)
          ? !MIRTable.addMIR(Check, Output)
          : !AssemblyTable.addAssembly(Check, Output, *Dialect))
    Notes.push_back(formatv("no function is found in the output of RUN line "
                            "{0} for the target '{1}'",
                            Line.Number, Triple));
  return std::nullopt;
}

std::optional<TestFailure> AssemblyCheckUpdater::findMixedPrefix() const {
  for (const FileCheckCommand *MIRCheck : MIRTable.getCommands())
    for (const FileCheckCommand *Check : AssemblyTable.getCommands())
      for (const std::string &Prefix : Check->Prefixes.Checks)
        if (llvm::is_contained(MIRCheck->Prefixes.Checks, Prefix))
          return TestFailure{
              MIRCheck->getProgramLoc(),
              formatv("the prefix {0} checks assembly in RUN line {1} and MIR "
                      "in RUN line {2}",
                      Prefix, Check->RunLineNumber, MIRCheck->RunLineNumber)};
  return std::nullopt;
}

/// Checks of every line subsume a CHECK-NOT that passes. Any other CHECK-NOT is
/// left out, so that the validator rejects its removal.
std::vector<uint32_t>
AssemblyCheckUpdater::getRegeneratedLines(const AssemblyCheckText &Checks) {
  std::vector<uint32_t> Lines = Checks.ReplacedLines;
  for (uint32_t Line : Checks.ReplacedNegativeLines)
    if (!Options.Filter.empty() ||
        llvm::any_of(Validator.runTest(File).Failures,
                     [&](const TestFailure &Failure) {
                       return Failure.Loc.Begin.Line == Line;
                     }))
      llvm::erase(Lines, Line);
  return Lines;
}

std::expected<CheckUpdate, TestFailure> AssemblyCheckUpdater::update() {
  for (const FileCheckCommand &Check : File->getTestScript().FileCheckCommands)
    if (std::optional<TestFailure> Failure = addOutput(Check))
      return std::unexpected(std::move(*Failure));
  if (AssemblyTable.getCommands().empty() && MIRTable.getCommands().empty())
    return std::unexpected(TestFailure{
        {}, Notes.empty() ? NoCheckedRunLineMessage.str() : Notes.front()});
  if (std::optional<TestFailure> Failure = findMixedPrefix())
    return std::unexpected(std::move(*Failure));
  auto Checks = writeAssemblyChecks(*File, AssemblyTable, MIRTable, Options);
  if (!Checks)
    return std::unexpected(std::move(Checks.error()));
  llvm::append_range(Notes, Checks->Notes);

  SourceFile::Ptr NewFile = File;
  std::vector<ValidationError> Errors;
  if (Checks->Text != File->getText()) {
    for (const CheckTable *Table : {&AssemblyTable, &MIRTable})
      for (const FileCheckCommand *Check : Table->getCommands())
        if (std::optional<TestFailure> Warning =
                findIgnoredSubtarget(File, *Check, Run.Log, Validator))
          return std::unexpected(std::move(*Warning));
    NewFile = File->replaceText(Checks->Text);
    Errors = Validator.validate(
        File,
        {.File = NewFile, .RegeneratedLines = getRegeneratedLines(*Checks)});
  }
  std::vector<TestFailure> Failures = getFileCheckFailures(NewFile, Validator);
  if (!Errors.empty())
    return std::unexpected(
        createValidationFailure(*File, Errors.front(), Failures));
  return CheckUpdate{std::move(Checks->Text), std::nullopt, std::move(Failures),
                     std::move(Notes)};
}

llvm::Expected<CheckUpdate> updateAssemblyChecks(const SourceFile &File,
                                                 const UpdateOptions &Options,
                                                 const AnalysisContext &Ctx) {
  std::shared_ptr<const LitFeatures> Features;
  if (llvm::Error Err = getLitFeatures(*Ctx.LLVM).moveInto(Features))
    return Err;
  LlcJobCache Cache(*Ctx.LLVM);
  auto RunLlc = [&](const LlcCommand &, const LlcJob &Job) {
    return Cache.runLlcJob(Job);
  };
  const SourceFile::Ptr SharedFile = File.replaceText(File.getText());
  RewriteValidator Validator(Ctx, {.RunLlc = RunLlc});
  llvm::Expected<ValidationRun> Run = runForValidation(
      *SharedFile, Ctx,
      {.RecordMatches = true, .SkipChecks = true, .RunLlc = RunLlc});
  if (!Run)
    return Run.takeError();
  auto Update = AssemblyCheckUpdater(SharedFile, Options, *Run,
                                     Features->DefaultTriple, Validator)
                    .update();
  if (llvm::Error Err = Validator.getToolError())
    return Err;
  return Update ? std::move(*Update)
                : CheckUpdate{File.getText(), std::move(Update.error())};
}

} // namespace mirls
