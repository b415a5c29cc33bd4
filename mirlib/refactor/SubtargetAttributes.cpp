#include "mirlib/refactor/SubtargetAttributes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

static std::vector<SubtargetAttribute> findAttributes(StringRef IR) {
  std::vector<SubtargetAttribute> Attributes;
  for (auto [Name, Flag] : {std::pair{"target-features", "mattr"},
                            std::pair{"target-cpu", "mcpu"}}) {
    const std::string Key = formatv("\"{0}\"=\"", Name);
    llvm::StringSet<> SeenValues;
    for (StringRef Remaining = IR;
         !(Remaining = Remaining.split(Key).second).empty();)
      if (StringRef Value = Remaining.split('"').first;
          SeenValues.insert(Value).second)
        Attributes.push_back({Name, Flag, Value});
  }
  return Attributes;
}

std::vector<SubtargetAttribute> getSubtargetAttributes(const Document &IR) {
  return *IR.getCache().getOrCompute<std::vector<SubtargetAttribute>>(
      {}, [&] { return findAttributes(IR.getYaml().RawValue); });
}

bool isSafeInRunLine(StringRef Word) {
  return llvm::all_of(Word, [](char C) {
    return llvm::isAlnum(C) || StringRef("+,-./=_").contains(C);
  });
}

} // namespace mirls
