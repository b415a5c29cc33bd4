#include "mirlib/source/RegisterType.h"

namespace mirls {

const Operand *findEnclosingOperand(const Document &Function,
                                    const Occurrence &O) {
  if (!O.isInInstruction())
    return nullptr;
  return findNodeAt(Function.getBody().Instructions[O.InstrIndex].Operands,
                    O.Text.begin());
}

RegisterType getRegisterType(const Document &Function, const Symbol &Register) {
  RegisterType Result;
  auto SetIfEmpty = [](StringRef &Field, StringRef Value) {
    if (Field.empty())
      Field = Value;
  };
  for (const Occurrence *O : Register.Occurrences) {
    if (const Operand *Op = findEnclosingOperand(Function, *O)) {
      SetIfEmpty(Result.Class, Op->getRegClass());
      SetIfEmpty(Result.Type, Op->getType());
    } else if (const YamlNode *Entry =
                   findNodeAt(Function.getYaml().getEntryChildren("registers"),
                              O->Text.begin())) {
      SetIfEmpty(Result.Class, Entry->getEntryScalar("class"));
    }
    if (!Result.Class.empty() && !Result.Type.empty())
      break;
  }
  return Result;
}

} // namespace mirls
