#include "mirlib/lint/LivenessFindings.h"
#include "mirlib/source/RegisterType.h"

namespace mirls::rules {

/// Returns the def of a new register that can hold \p Input, or an empty
/// string.
static std::string createTemporaryDef(const Document &Function,
                                      const Operand &Input,
                                      const InstrWarning &Warning) {
  if (Input.isPhysical())
    return Warning.Replacements.empty() ? "" : Warning.Replacements.front();
  const DocumentIndex &Index = Function.getIndex();
  const Occurrence *Occ = Index.findOccurrenceAt(Input.getReg().begin());
  const StringRef Class =
      Occ ? getRegisterType(Function, Index.getSymbol(*Occ)).Class : "";
  if (Class.empty())
    return "";
  std::string Name = "input";
  for (unsigned Suffix = 1;
       Index.findSymbol({SymbolKind::VirtualRegister, Name, {}}); ++Suffix)
    Name = "input" + std::to_string(Suffix);
  return formatv("%{0}:{1}", Name, Class);
}

static void checkEarlyClobberOverlap(RunContext &C) {
  C.forEachInstrWarning(
      InstrWarning::EarlyClobberOverlap,
      [&](const Section &Function, const Instruction &I,
          const InstrWarning &Warning) {
        const Operand *Def = I.getLLVMOperand(*Warning.OperandIndex),
                      *Input = I.getLLVMOperand(*Warning.RelatedOperand);
        const StringRef Flag =
            Def ? findOperandFlag(*Def, "early-clobber") : "";
        if (!Def || !Input)
          return;
        // The parser adds the flag if the opcode requires it.
        DiagnosticBuilder Builder = C.reportDiagnostic(
            Function.getRange(Flag.empty() ? Def->getReg() : Flag),
            formatv("the early-clobber def {0} {1}, so {2} may overwrite it "
                    "before it reads it",
                    Def->getReg(),
                    Def->getReg() == Input->getReg()
                        ? "is also an input"
                        : "overlaps the input " + Input->getReg().str(),
                    I.Opcode));
        const std::string Temporary =
            createTemporaryDef(*Function.Doc, *Input, Warning);
        if (Temporary.empty() || I.IsInsideBundle)
          return;
        const StringRef Register = StringRef(Temporary).split(':').first;
        const StringRef Indent =
            getEnclosingLine(Function->getText(), I.Text.begin())
                .take_while(isBlank);
        Builder.addFix(
            "Copy the input to " + Register + " first",
            {{Function.getRange(I.Text.take_front(0)),
              formatv("{0} = COPY {1}{2}{3}", Temporary, Input->getReg(),
                      C.File.getLineBreak(), Indent)},
             {Function.getRange(Input->getReg()), Register.str()}},
            /*IsSafe=*/false);
      });
}

extern const Rule EarlyClobberOverlap = {
    .Name = "early-clobber-overlap",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary =
        "An `early-clobber` def overlaps an input that is not tied to "
        "it, so the instruction may overwrite the input before it reads it.",
    .Details = "The editor offers to copy the input to an unused register.",
    .Example = "liveins: $x0, $x1\n"
               "early-clobber $w0 = STXRX $x0, $x1\n",
    .CheckRun = checkEarlyClobberOverlap};

} // namespace mirls::rules
