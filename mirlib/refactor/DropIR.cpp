#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/refactor/CleanUps.h"
#include "mirlib/refactor/EraseEdits.h"
#include "mirlib/refactor/IRReferences.h"
#include "mirlib/refactor/SubtargetAttributes.h"

namespace mirls {

namespace {
/// The first occurrence of each global or metadata node that a function uses
/// but does not define.
struct ExternalReferences {
  std::vector<const Occurrence *> FirstOccurrences;
};
} // namespace

static ExternalReferences findExternalReferences(const Document &Function) {
  ExternalReferences References;
  for (const Symbol &S : Function.getIndex().getSymbols())
    if ((S.Kind == SymbolKind::Global || S.Kind == SymbolKind::Metadata) &&
        !S.getFirstDef())
      References.FirstOccurrences.push_back(S.Occurrences.front());
  return References;
}

/// Describes the first dependency of \p Function on the IR, or returns an empty
/// string. Without IR, a function can refer only to earlier machine functions.
static std::string findIRDependency(const SourceFile &File,
                                    const Section &Function) {
  if (!Function->getYaml().findChild("body"))
    return formatv("{0}() has no body, so llc can only compile it from the IR",
                   Function->getName());
  const auto References = Function->getCache().getOrCompute<ExternalReferences>(
      {}, [&] { return findExternalReferences(*Function.Doc); });
  for (const Occurrence *O : References->FirstOccurrences) {
    const Symbol &S = Function->getIndex().getSymbol(*O);
    const Section *Callee =
        S.Kind == SymbolKind::Global ? File.findFunction(S.Name) : nullptr;
    if (!Callee || Callee > &Function)
      return formatv("line {0} refers to {1}",
                     Function.getLineNumber(O->Text) + 1, S.getSpelling());
  }
  return "";
}

/// Describes a subtarget attribute of the IR that the RUN lines do not repeat.
/// Dropping it changes the test even if the output is equal: the pass may be
/// disabled for the other subtarget.
static std::string findSubtargetMismatch(const SourceFile &File) {
  const Section &IR = *File.getIRSection();
  for (const SubtargetAttribute &Attribute : getSubtargetAttributes(*IR.Doc))
    for (const LlcCommand &Llc : File.getTestScript().LlcCommands)
      if (Llc.Flags.getValue(Attribute.Flag) != Attribute.Value)
        return formatv(
            "line {0} sets \"{1}\", but the RUN lines have no matching -{2}",
            IR.getLineNumber(Attribute.Value) + 1, Attribute.Name,
            Attribute.Flag);
  return "";
}

/// Whether \p Llc starts with a pass that translates IR to MIR.
static bool startsFromIR(const LlcCommand &Llc) {
  for (StringRef Flag : getLlcFlagNames(LlcFlagClass::SelectsFirstPass))
    for (StringRef Pass : Llc.Flags.getListValues(Flag))
      if (Flag != "start-after" && isIRToMIRPass(Pass))
        return true;
  return false;
}

std::string getReasonToKeepIR(const SourceFile &File) {
  if (File.getFunctions().empty())
    return "the file has no machine function";
  for (const LlcCommand &Llc : File.getTestScript().LlcCommands)
    if (startsFromIR(Llc))
      return formatv("RUN line {0} runs instruction selection on the IR",
                     Llc.RunLineNumber);
  const Document &IR = *File.getIRSection()->Doc;
  if (!isSafeInRunLine(IR.getIR().Triple) ||
      (File.getTestScript().LlcCommands.empty() &&
       !(IR.getIR().Triple.empty() && getSubtargetAttributes(IR).empty())))
    return "only the IR specifies the target";
  for (const Section &Function : File.getFunctions())
    if (std::string Reason = findIRDependency(File, Function); !Reason.empty())
      return Reason;
  return findSubtargetMismatch(File);
}

/// Returns the comment in the IR line \p Line, unless LLVM's printer generated
/// it.
static StringRef getUserComment(StringRef Line) {
  bool IsInString = false;
  StringRef Comment = Line.drop_until([&](char C) {
    IsInString ^= C == '"';
    return C == ';' && !IsInString;
  });
  for (StringRef GeneratedPrefix : {"; ModuleID = ", "; Function Attrs: ",
                                    "; preds = ", "; No predecessors!"})
    if (Comment.starts_with(GeneratedPrefix))
      return {};
  return Comment;
}

static void eraseSection(const Section &IR, std::vector<TextEdit> &Edits) {
  const StringRef IRText = IR->getYaml().RawValue;
  for (StringRef Remaining = IR->getText(); !Remaining.empty();) {
    StringRef Line = takeLine(Remaining);
    if (!containsSlice(IRText, Line) && isBlankOrYamlComment(Line))
      continue;
    StringRef Comment = getUserComment(Line);
    if (Comment.empty())
      Edits.push_back(eraseLine(IR, Line));
    else
      Edits.push_back(
          {IR.getRange(sliceBetween(Line.begin(), Comment.begin() + 1)), "#"});
  }
}

void eraseIRReferences(const Section &Function, std::vector<TextEdit> &Edits) {
  for (const YamlNode &Slot : Function->getYaml().getEntryChildren("stack"))
    if (!Slot.getEntryScalar("name").empty())
      eraseEntries(Function, Slot, Slot.findChild("name"), Edits);

  const DocumentIndex &Index = Function->getIndex();
  for (const Occurrence &O : Index.getOccurrences()) {
    if (Index.getSymbol(O).Scope.empty())
      continue;
    if (std::optional<Replacement> Change = removeIRName(
            getEnclosingLine(Function->getText(), O.Text.begin()), O.Text))
      Edits.push_back(
          {Function.getRange(Change->OldText), Change->NewText.str()});
  }
}

CleanUpPlan dropIR(const SourceFile &File) {
  CleanUpPlan Plan;
  const Section *IR = File.getIRSection();
  if (!IR || File.getLanguage() == Language::IR)
    return Plan;
  Plan.Loc = IR->getRange((*IR)->getLine(0));
  Plan.BlockingReason = getReasonToKeepIR(File);
  if (!Plan.BlockingReason.empty())
    return Plan;

  Plan.ChangeCount = 1;
  if (StringRef Triple = (*IR)->getIR().Triple; !Triple.empty())
    for (const LlcCommand &Llc : File.getTestScript().LlcCommands)
      if (Llc.ReadsTestFile && !Llc.Flags.hasFlag("mtriple"))
        Plan.Edits.push_back(
            {{Llc.getProgramLoc().End, Llc.getProgramLoc().End},
             " -mtriple=" + Triple.str()});
  eraseSection(*IR, Plan.Edits);
  for (const Section &Function : File.getFunctions())
    eraseIRReferences(Function, Plan.Edits);
  return Plan;
}

} // namespace mirls
