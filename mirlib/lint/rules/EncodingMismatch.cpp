#include "mirlib/lint/PassRuns.h"

namespace mirls::rules {

static void checkEncodingMismatch(RunContext &C, const Expansion &Exp) {
  const Listing &Code = *Exp.Trace->Steps.back().Code;
  for (const InstrWarning &Warning : Code.Snapshot.Warnings) {
    if (Warning.Kind != InstrWarning::EncodingMismatch &&
        Warning.Kind != InstrWarning::RejectedAssembly)
      continue;
    const AssemblyLine Line = getAssemblyLine(Code, Warning.InstrIndex);
    C.reportDiagnostic(getOriginRange(Exp, Line.Source),
                       formatv("`{0}` is emitted as {1}, but the assembler {2}",
                               Line.Text, Line.Encoding,
                               Warning.Kind == InstrWarning::EncodingMismatch
                                   ? "makes " + Warning.Detail + " of that text"
                                   : "rejects that text: " + Warning.Detail));
  }
}

extern const Rule EncodingMismatch = {
    .Name = "encoding-mismatch",
    .Group = RuleGroup::Passes,
    .Level = Severity::Warning,
    .Summary = "The bytes that llc emits for an instruction are not what the "
               "assembler makes of its printed text, so a check of that text "
               "does not cover the object file.",
    .Details = "It covers AArch64, AMDGCN, ARM, Thumb, RISC-V and x86. It also "
               "reports text that the assembler rejects. Inline "
               "assembly and instructions with a relocation are not compared.",
    .Example = "# RUN: llc -mtriple=thumbv7m -run-pass=none -o - %s\n"
               "liveins: $r0, $r1\n"
               "tCMPhir $r0, $r1, 14, $noreg, implicit-def $cpsr\n"
               "tBX_RET 14, $noreg, implicit $cpsr\n",
    .CheckRun = [](RunContext &C) {
      for (const Expansion &Exp : traceThroughEmission(C))
        checkEncodingMismatch(C, Exp);
    }};

} // namespace mirls::rules
