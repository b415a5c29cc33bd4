#include "mirlib/ide/CheckComparison.h"
#include "mirlib/ide/RunLineLabel.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/support/Diff.h"
#include "mirlib/test/compare/FunctionCode.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Returns the directives from the last label at or before \p Line to the next
/// label.
static std::vector<CheckDirective>
findLabelGroup(const SourceFile &File, uint32_t Line,
               const CheckPrefixes &Prefixes) {
  std::vector<CheckDirective> Group;
  for (const Section &S : File.getSections()) {
    const CheckDirectives Directives = getCheckDirectives(*S.Doc, Prefixes);
    for (const CheckDirective &Directive : *Directives) {
      if (Directive.Kind == CheckDirective::Label) {
        if (S.getLineNumber(Directive.Text) > Line)
          return Group;
        Group.clear();
      }
      if (Directive.Kind < CheckDirective::Comment)
        Group.push_back(Directive);
    }
  }
  return Group;
}

/// Returns the function that the label of \p Group names, or null.
static const FunctionCode *
findLabelledFunction(ArrayRef<CheckDirective> Group,
                     ArrayRef<FunctionCode> Functions) {
  if (Group.front().Kind != CheckDirective::Label)
    return Functions.size() == 1 ? &Functions.front() : nullptr;
  SmallVector<StringRef> Words;
  llvm::SplitString(Group.front().Pattern, Words, " \t:@{}'\"");
  for (StringRef Word : llvm::reverse(Words))
    for (const FunctionCode &Function : Functions)
      if (Function.Name == Word || Function.Symbol == Word)
        return &Function;
  return nullptr;
}

/// FileCheck treats any run of blanks as one space.
static void appendCanonicalLine(std::string &Text, StringRef Line) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Line, Words);
  if (!Words.empty())
    Text += llvm::join(Words, " ") + "\n";
}

std::optional<CheckComparison>
compareChecksWithOutput(const SourceFile &File, const TestFailure &Failure,
                        const ExecutionLog &Log) {
  if (!Failure.IsFromFileCheck || !Failure.Expected)
    return std::nullopt;
  const auto Outputs = llvm::reverse(Log.Outputs);
  const auto Llc = llvm::find_if(Outputs, [&](const LlcOutput &Output) {
    return Output.RunLineNumber == Failure.RunLineNumber;
  });
  const std::vector<CheckDirective> Group =
      findLabelGroup(File, Failure.Loc.Begin.Line,
                     getRunLinePrefixes(File, Failure.RunLineNumber));
  if (Llc == Outputs.end() || Llc->Output.contains('\0') || Group.empty())
    return std::nullopt;

  const std::vector<FunctionCode> Functions =
      Llc->Output.starts_with("---") ? splitMIRFunctions(Llc->Output)
                                     : splitAssemblyFunctions(Llc->Output);
  const FunctionCode *Function = findLabelledFunction(Group, Functions);
  CheckComparison Comparison;
  for (const CheckDirective &Directive : Group)
    appendCanonicalLine(Comparison.Checks, Directive.Kind == CheckDirective::Not
                                               ? Directive.Text
                                               : Directive.Pattern);
  for (StringRef Line : splitLines(Function ? Function->Text : Llc->Output))
    appendCanonicalLine(Comparison.Output, Line);
  return Comparison;
}

} // namespace mirls
