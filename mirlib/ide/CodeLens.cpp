#include "mirlib/ide/CodeLens.h"
#include "mirlib/source/FunctionHandle.h"

namespace mirls {

std::vector<CodeLens> computeCodeLenses(const SourceFile &File) {
  std::vector<CodeLens> Lenses;
  if (!File.getTestScript().RunLines.empty()) {
    // Use an empty range: a continued RUN line spans several lines, and a lens
    // must not.
    const Position Start = File.getTestScript().RunLines.front().Loc.Begin;
    Lenses.push_back({CodeLens::RunTest, {Start, Start}});
  }
  for (const Section &S : File.getFunctions()) {
    if (S->getName().empty())
      continue;
    const Range NameLoc = S.getRange(S->getNameText());
    Lenses.push_back({CodeLens::ShowPipeline, NameLoc});
    if (File.getLanguage() == Language::MIR)
      Lenses.push_back({CodeLens::ToggleLiveness, NameLoc});
  }
  if (File.getLanguage() == Language::IR)
    for (const FunctionHandle &Function : getIRFunctionHandles(File))
      Lenses.push_back(
          {CodeLens::ShowPipeline,
           Function.SourceSection->getRange(Function.IRDefinition->Name)});
  return Lenses;
}

} // namespace mirls
