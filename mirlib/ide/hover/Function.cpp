#include "mirlib/ide/hover/Hovers.h"

namespace mirls {

static bool isPropertySet(const Document &Function, StringRef Key) {
  const YamlNode *Entry = Function.getYaml().findChild(Key);
  return Entry && Entry->isTrue();
}

static StringRef getStageDescription(const Document &Function,
                                     const FunctionFacts &Facts) {
  if (!isPropertySet(Function, "selected") &&
      llvm::any_of(Function.getBody().Instructions,
                   std::mem_fn(&Instruction::isGeneric))) {
    if (isPropertySet(Function, "regBankSelected"))
      return "generic, with register banks, before instruction selection";
    return isPropertySet(Function, "legalized")
               ? "generic and legalized, before register bank selection"
               : "generic, before legalization";
  }
  if (!Facts.IsValid)
    return "";
  if (Facts.NoVRegs)
    return "after register allocation";
  return Facts.IsSSA ? "selected, in SSA form, before register allocation"
                     : "out of SSA form, before register allocation";
}

namespace {
/// The source text that prevents the MIR parser from inferring a function
/// property, and the reason.
struct PropertyViolation {
  StringRef Slice;
  std::string Reason;
};
} // namespace

static PropertyViolation findSSAViolation(const Document &Function) {
  for (const Occurrence &O : Function.getIndex().getOccurrences()) {
    const Symbol &Sym = Function.getIndex().getSymbol(O);
    if (Sym.Kind != SymbolKind::VirtualRegister || !O.isDef())
      continue;
    if (O.Role == SymbolRole::PartialDef)
      return {O.Text, "defines a sub-register of " + Sym.getSpelling()};
    if (Sym.getFirstDef() != &O)
      return {O.Text, "defines " + Sym.getSpelling() + " again"};
  }
  return {};
}

static PropertyViolation findFirstPHI(const Document &Function) {
  for (const Instruction &I : Function.getBody().Instructions)
    if (I.Opcode == "PHI" || I.Opcode == "G_PHI")
      return {I.Opcode, "has a " + I.Opcode.str()};
  return {};
}

static PropertyViolation findFirstVirtualRegister(const Document &Function) {
  for (const Occurrence &O : Function.getIndex().getOccurrences())
    if (const Symbol &Sym = Function.getIndex().getSymbol(O);
        Sym.Kind == SymbolKind::VirtualRegister)
      return {O.Text, "references " + Sym.getSpelling()};
  return {};
}

static void addProperty(Markup &Text, const Section &Function, StringRef Key,
                        bool IsSet,
                        PropertyViolation (*FindViolation)(const Document &)) {
  Text.addBullet().addCode(Key + (IsSet ? ": true" : ": false"));
  if (const YamlNode *Entry = Function->getYaml().findChild(Key)) {
    Text.addText(", set on line " +
                 Twine(Function.getLineNumber(Entry->Text) + 1));
    return;
  }
  Text.addText(", inferred");
  if (const PropertyViolation Violation = FindViolation(*Function.Doc);
      !IsSet && Violation.Slice.data())
    Text.addText(formatv(": line {0} {1}",
                         Function.getLineNumber(Violation.Slice) + 1,
                         Violation.Reason));
}

Markup describeFunction(const SourceFile &File, const Section &Function,
                        const AnalysisContext &Ctx) {
  const FactsPtr Facts =
      inspectFunctions(File, Function, FactKind::Structure, Ctx);
  const Body &FunctionBody = Function->getBody();
  Markup Text;
  Text.addBold("machine function")
      .addText(" ")
      .addCode(Function->getName())
      .addText(formatv(
          ", {0}, {1}", formatCount(FunctionBody.Blocks.size(), "block"),
          formatCount(FunctionBody.Instructions.size(), "instruction")));
  if (File.getLanguage() == Language::Log)
    return Text;
  if (!Facts->CPU.empty())
    Text.addText(", CPU ").addCode(Facts->CPU);
  if (StringRef Stage = getStageDescription(*Function.Doc, *Facts);
      !Stage.empty())
    Text.addParagraph().addText("Stage: " + Stage + ".");
  if (!Facts->IsValid)
    return Text.addParagraph().addText(
        "The function properties are unknown because LLVM cannot parse the "
        "function.");
  addProperty(Text, Function, "isSSA", Facts->IsSSA, findSSAViolation);
  addProperty(Text, Function, "noPhis", Facts->NoPHIs, findFirstPHI);
  addProperty(Text, Function, "noVRegs", Facts->NoVRegs,
              findFirstVirtualRegister);
  return Text;
}

} // namespace mirls
