#include "mirlib/trace/Listing.h"
#include "mirlib/source/FunctionHandle.h"
#include "mirlib/syntax/PrintedMIR.h"
#include "mirlib/syntax/Yaml.h"

namespace mirls {

Listing::Listing(TraceSnapshot InputSnapshot)
    : Snapshot(std::move(InputSnapshot)) {
  if (isAssembly()) {
    AsmLines = readAssembly(Snapshot);
    for (const AsmLine &Line : AsmLines)
      if (Line.Tag != NoTag)
        AsmInstrs.push_back(&Line);
  } else if (isMIR()) {
    BodyText = getPrintedBody(Snapshot.Text);
    ParsedBody = parseBody(BodyText);
    for (auto [MBB, Id] : llvm::zip(ParsedBody.Blocks, Snapshot.BlockIds))
      BlockIds[MBB.getNumber()] = Id;
  } else if (isTransformedIR() && !Snapshot.Text.empty()) {
    IRDefinition = std::move(parseIR(Snapshot.Text).Entities.front());
    IRInstrs = FunctionHandle{.IRDefinition = &IRDefinition}.getInstructions();
  }
}

std::string Listing::getConstantValue(StringRef Number) const {
  const YamlNode Root = parseYaml(getPrintedHeader(Snapshot.Text));
  for (const YamlNode &Entry : Root.getEntryChildren("constants"))
    if (const YamlNode *Value = Entry.findChild("value");
        Value && Entry.getEntryScalar("id") == Number)
      return Value->getUnescapedScalar();
  return "";
}

} // namespace mirls
