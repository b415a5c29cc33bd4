#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/Suggestions.h"

namespace mirls::rules {

static bool explainUndefinedFunction(ErrorContext &C) {
  const Section *IR = C.Run.File.getIRSection();
  if (!IR || !C.messageContains("isn't defined in the provided LLVM IR"))
    return false;
  NameList DefinedNames;
  for (const IREntity &Entity : (*IR)->getIR().Entities)
    if (Entity.Kind == IREntity::Definition)
      DefinedNames.push_back(Entity.Name.substr(1).trim('"').str());
  C.reportDiagnostic(C.ErrorText,
                     "the IR section does not define the function '" +
                         C.Doc.getName() + "'")
      .suggestReplacements(findClosestNames(C.Doc.getName(), DefinedNames));
  return true;
}

extern const Rule UndefinedFunction = {
    .Name = "undefined-function",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "The file has IR, but no function in it has the machine "
               "function's name.",
    .Example = "--- |\n"
               "  define void @main() { ret void }\n"
               "---\n"
               "name: mian\n",
    .ExplainError = explainUndefinedFunction};

} // namespace mirls::rules
