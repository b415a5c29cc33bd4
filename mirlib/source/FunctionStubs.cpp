#include "mirlib/source/FunctionStubs.h"
#include "llvm/Support/YAMLParser.h"

namespace mirls {

std::string createMissingFunctionStubs(const SourceFile &File) {
  std::string Text;
  if (!File.getIRSection())
    return Text;
  DocumentIndex Names;
  for (const IREntity &Entity : (*File.getIRSection())->getIR().Entities) {
    if (!Entity.Body.data() || Entity.Name.size() < 2 ||
        llvm::isDigit(Entity.Name[1]))
      continue;
    const StringRef Name = Names.canonicalizeName(Entity.Name.drop_front());
    if (!File.findFunction(Name))
      Text += formatv("---\nname: \"{0}\"\nlegalized: true\n"
                      "regBankSelected: true\nselected: true\n"
                      "failedISel: true\ntracksRegLiveness: true\n"
                      "body: |\n  bb.0:\n",
                      llvm::yaml::escape(Name));
  }
  return Text;
}

} // namespace mirls
