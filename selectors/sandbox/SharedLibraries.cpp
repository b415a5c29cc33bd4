#include "selectors/sandbox/SharedLibraries.h"
#include "mirlib/support/Limits.h"
#include "mirlib/support/Text.h"
#include "selectors/sandbox/ConfinedProgram.h"

namespace mirls {

std::vector<std::string> listSharedLibraries(const std::string &Program) {
  const std::optional<ProgramResult> LoaderResult = llvm::expectedToOptional(
      runConfinedProgram({Program,
                          {"--version"},
                          {"LD_TRACE_LOADED_OBJECTS=1"},
                          "",
                          {"/"},
                          limits::getLoadTimeout(0)}));
  std::vector<std::string> Libraries;
  for (StringRef Remaining = LoaderResult ? LoaderResult->Stdout : StringRef();
       !Remaining.empty();) {
    const StringRef Line = takeLine(Remaining).rsplit(" (0x").first.trim();
    const auto [Name, Path] = Line.split(" => ");
    for (StringRef Library : {Name, Path})
      if (Library.starts_with("/"))
        Libraries.push_back(Library.str());
  }
  return Libraries;
}

} // namespace mirls
