#include "mirlib/refactor/CodePreservation.h"
#include "mirlib/refactor/CompareCode.h"
#include "mirlib/syntax/PrintedMIR.h"

namespace mirls {

/// Truncates \p OldLine and \p NewLine to the operands around their first
/// difference.
static void truncateAroundDifference(std::string &OldLine,
                                     std::string &NewLine) {
  constexpr size_t MaxWidth = 72;
  const size_t CommonPrefixLength =
      std::mismatch(OldLine.begin(), OldLine.end(), NewLine.begin(),
                    NewLine.end())
          .first -
      OldLine.begin();
  const size_t CommaOffset = CommonPrefixLength < MaxWidth / 2
                                 ? OldLine.npos
                                 : OldLine.rfind(", ", CommonPrefixLength - 2);
  for (std::string *Line : {&OldLine, &NewLine}) {
    if (CommaOffset != OldLine.npos)
      Line->replace(0, CommaOffset, "...");
    if (const size_t EndOffset = Line->find(", ", MaxWidth);
        EndOffset != OldLine.npos)
      Line->replace(EndOffset, OldLine.npos, ", ...");
  }
}

static std::string formatCodeDifference(CodeDifference Difference) {
  truncateAroundDifference(Difference.OldLine, Difference.NewLine);
  if (Difference.OldLine.empty())
    return formatv("llc would also print '{0}'", Difference.NewLine);
  if (Difference.NewLine.empty())
    return formatv("llc would not print '{0}'", Difference.OldLine);
  return formatv("llc would print '{0}' instead of '{1}'", Difference.NewLine,
                 Difference.OldLine);
}

/// Whether a pass could depend on the IR, through a function attribute or alias
/// analysis.
static bool canIRAffectPasses(const SourceFile &File) {
  for (const IREntity &Entity : (*File.getIRSection())->getIR().Entities)
    if (Entity.Kind == IREntity::Definition &&
        !sliceBetween(Entity.Text.begin(), Entity.Body.begin())
             .rtrim("{ \t\r\n")
             .ends_with(")"))
      return true;
  return llvm::any_of(File.getFunctions(), [](const Section &Function) {
    return Function->getText().contains("%ir.");
  });
}

/// Whether the passes of \p File leave the code unchanged. Such a test also
/// passes if the pass is disabled, for example by a dropped attribute, so equal
/// output does not validate a clean-up.
static bool expectsNoChange(const SourceFile::Ptr &File,
                            RewriteValidator &Validator) {
  const TestScript &Script = File->getTestScript();
  if (Script.FileCheckCommands.empty() || Script.LlcCommands.empty())
    return false;
  for (const auto &[OutputWithPasses, OutputWithoutPasses] :
       llvm::zip(Validator.runTest(File).Log.Outputs,
                 Validator.runWithoutPasses(File).Log.Outputs))
    if (!containsMachineFunction(OutputWithPasses.Output) ||
        !compareCode(*File, OutputWithPasses.Output, OutputWithoutPasses.Output,
                     true)
             .empty())
      return false;
  return true;
}

std::vector<ValidationError> findCodeChanges(const SourceFile::Ptr &OldFile,
                                             const SourceFile::Ptr &NewFile,
                                             bool CompareLiveIns,
                                             RewriteValidator &Validator) {
  if (OldFile->getIRSection() && !NewFile->getIRSection() &&
      canIRAffectPasses(*OldFile) && expectsNoChange(OldFile, Validator))
    return {{"", "the test expects no change, so it could pass vacuously "
                 "without the IR's attributes and pointers"}};
  const ValidationRun &OldRun = Validator.runTest(OldFile);
  const ValidationRun &NewRun = Validator.runTest(NewFile);
  if (std::string Message = NewRun.getLlcError(); !Message.empty())
    return {{"", "llc would fail: " + Message}};
  if (NewRun.Log.Outputs.size() != OldRun.Log.Outputs.size())
    return {{"", "the test would stop early: " + NewRun.Reason}};
  std::vector<ValidationError> Errors;
  for (auto [OldOutput, NewOutput] :
       llvm::zip_equal(OldRun.Log.Outputs, NewRun.Log.Outputs))
    for (const CodeDifference &Difference : compareCode(
             *OldFile, OldOutput.Output, NewOutput.Output, CompareLiveIns))
      Errors.push_back({Difference.Function, formatCodeDifference(Difference)});
  return Errors;
}

} // namespace mirls
