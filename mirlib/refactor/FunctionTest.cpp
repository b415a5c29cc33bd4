#include "mirlib/refactor/FunctionTest.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/source/Excerpt.h"
#include "mirlib/source/IRSlice.h"
#include "mirlib/test/Directives.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

namespace {

/// The lines of a function and of its directives.
struct FunctionRegion {
  /// The trailing comments of the previous section, and the text of the
  /// function.
  StringRef LeadingComments, FunctionText;
  llvm::StringSet<> LabelledPrefixes;
  std::string NextLabel;
};

} // namespace

/// Whether only comments follow \p Directive in \p Sec.
static bool isInTrailingComments(const Section &Sec,
                                 const CheckDirective &Directive) {
  return Directive.Text.begin() >= Sec->getYaml().Text.end();
}

static std::optional<FunctionRegion>
findFunctionRegion(const SourceFile &File, const Section &Function) {
  const CheckPrefixes Prefixes = File.getTestScript().getCheckPrefixes();
  FunctionRegion Region{.FunctionText = Function->getText()};
  const Section *FirstSection =
      &Function - (&Function != File.getSections().begin());
  for (const Section &S :
       llvm::make_range(FirstSection, File.getSections().end())) {
    const CheckDirectives Directives = getCheckDirectives(*S.Doc, Prefixes);
    for (const CheckDirective &Directive : *Directives) {
      const StringRef Name = getLabelName(Directive);
      const char *LineBegin =
          getEnclosingLine(S->getText(), Directive.Text.begin()).begin();
      const bool HasSeenLabel = !Region.LabelledPrefixes.empty();
      if (Directive.Kind == CheckDirective::Comment)
        continue;
      if (Name == Function->getName() && &S <= &Function) {
        if (&S < &Function && !isInTrailingComments(S, Directive))
          return std::nullopt;
        if (&S < &Function && !HasSeenLabel)
          Region.LeadingComments = sliceBetween(LineBegin, S->getText().end());
        Region.LabelledPrefixes.insert(Directive.Prefix);
      } else if (&S < &Function && !HasSeenLabel) {
        continue;
      } else if (!Name.empty() && HasSeenLabel &&
                 (&S > &Function ||
                  (&S == &Function && isInTrailingComments(S, Directive)))) {
        if (&S == &Function)
          Region.FunctionText = sliceBetween(S->getText().begin(), LineBegin);
        Region.NextLabel = Directive.Pattern.str();
        return Region;
      } else if (!Name.empty() || !HasSeenLabel || &S > &Function) {
        return std::nullopt;
      }
    }
    if (&S == &Function && Region.LabelledPrefixes.empty())
      return std::nullopt;
  }
  return Region;
}

std::optional<FunctionTest> extractFunctionTest(const SourceFile &File,
                                                const Section &Function) {
  const TestScript &Script = File.getTestScript();
  const std::optional<FunctionRegion> Region =
      findFunctionRegion(File, Function);
  if (!Region || !Script.XFailConditions.empty() ||
      !findLitLines(Region->LeadingComments).empty() ||
      !findLitLines(Region->FunctionText).empty())
    return std::nullopt;
  for (const FileCheckCommand &Command : Script.FileCheckCommands)
    if (llvm::none_of(Command.Prefixes.Checks, [&](StringRef Prefix) {
          return Region->LabelledPrefixes.contains(Prefix);
        }))
      return std::nullopt;

  std::string Text;
  for (const RunLine &Run : Script.RunLines)
    Text += "# RUN: " + Run.Text + "\n";
  if (const Section *IR = File.getIRSection())
    Text += sliceIR(*IR->Doc, Function.Doc.get()) + "...\n";
  for (const Section *Callee : findEarlierCallees(File, Function))
    Text += createFunctionStub(*Callee->Doc) + "...\n";

  FunctionTest Test{.FirstLine = uint32_t(llvm::count(Text, '\n')),
                    .FirstLineInOriginal = Function.FirstLine,
                    .NextLabel = Region->NextLabel};
  if (!Region->LeadingComments.empty())
    Test.FirstLineInOriginal =
        std::prev(&Function)->getLineNumber(Region->LeadingComments);
  Test.File = SourceFile::parse(
      File.getPath(),
      (Text + Region->LeadingComments + Region->FunctionText).str());
  return Test;
}

} // namespace mirls
