#include "cli/SelectFunction.h"
#include "mirlib/support/Spelling.h"

namespace mirls {

llvm::Expected<FunctionHandle> selectFunction(const SourceFile &File,
                                              StringRef Name) {
  const std::vector<FunctionHandle> Functions = getFunctionHandles(File);
  std::vector<std::string> Names;
  for (const FunctionHandle &Candidate : Functions) {
    if (Name.empty() ? Functions.size() == 1
                     : Candidate.Name == Name.ltrim('@'))
      return Candidate;
    Names.push_back(Candidate.Name);
  }
  if (Functions.empty())
    return llvm::createStringError("the file has no function");
  if (Name.empty())
    return llvm::createStringError(
        formatv("the file has {0}: select one, for example with --function {1}",
                formatCount(Functions.size(), "function"), Names.front()));
  return llvm::createStringError("the file has no function '" + Name + "'" +
                                 formatSpellingHint(Name, Names));
}

} // namespace mirls
