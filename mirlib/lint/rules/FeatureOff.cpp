#include "mirlib/lint/FileContext.h"
#include "llvm/ADT/StringSet.h"

namespace mirls::rules {

static std::string formatRequirement(StringRef Feature) {
  if (Feature == "-thumb-mode")
    return " is an ARM-mode instruction, but the function is in Thumb mode";
  return " requires the feature " + Feature.str() + ", which is disabled";
}

static void checkFeatureOff(RunContext &C) {
  // One flag fixes every use of a feature, so report only its first
  // instruction.
  llvm::StringSet<> ReportedFeatures;
  C.forEachInstrWarning(InstrWarning::FeatureDisabled,
                        [&](const Section &Function, const Instruction &I,
                            const InstrWarning &Warning) {
                          if (ReportedFeatures.insert(Warning.Detail).second)
                            C.reportDiagnostic(
                                Function.getRange(I.Opcode),
                                I.Opcode + formatRequirement(Warning.Detail));
                        });
}

extern const Rule FeatureOff = {
    .Name = "feature-off",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "An instruction requires a disabled feature, so the test "
               "contains code that its subtarget cannot run.",
    .Details = "The disassembler detects this on AArch64, ARM, Thumb and "
               "RISC-V. Pseudo-instructions and returns are not checked. Each "
               "feature is reported once in a file. An ARM-mode instruction in "
               "a Thumb function counts too, as does the reverse.",
    .Example = "$x0 = SMAXXrr $xzr, $xzr\n",
    .CheckRun = checkFeatureOff};

} // namespace mirls::rules
