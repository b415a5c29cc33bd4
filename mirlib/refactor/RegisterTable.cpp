#include "mirlib/refactor/RegisterTable.h"
#include "mirlib/refactor/CleanUps.h"
#include "mirlib/refactor/EraseEdits.h"
#include "mirlib/source/RegisterType.h"

namespace mirls {

static const Symbol *findEntryRegister(const Section &Function,
                                       const YamlNode &Entry) {
  ArrayRef<Occurrence> IdOccurrences =
      Function->getIndex().getOccurrencesIn(Entry.getEntryScalar("id"));
  return IdOccurrences.empty()
             ? nullptr
             : &Function->getIndex().getSymbol(IdOccurrences.front());
}

/// Returns the def operands of \p Register, or its first use if it has no def.
static SmallVector<const Operand *, 2>
findOperandsForClass(const Section &Function, const Symbol &Register) {
  SmallVector<const Operand *, 2> Operands;
  const bool HasDef = Register.getFirstDef();
  for (const Occurrence *O : Register.Occurrences)
    if (HasDef ? O->isDef() : Operands.empty())
      if (const Operand *Op = findEnclosingOperand(*Function.Doc, *O))
        Operands.push_back(Op);
  return Operands;
}

std::string getReasonToKeepEntry(const Section &Function,
                                 const YamlNode &Entry) {
  const Symbol *Register = findEntryRegister(Function, Entry);
  if (!Register || Entry.getEntryScalar("class").empty())
    return "its entry in 'registers:' is incomplete";
  for (const YamlNode &Field : Entry.Children)
    if (Field.Key != "id" && Field.Key != "class" &&
        !(Field.getScalar().empty() && Field.Children.empty()))
      return formatv("only 'registers:' can specify its '{0}'", Field.Key);
  if (Register->Occurrences.size() > 1 &&
      findOperandsForClass(Function, *Register).empty())
    return "no instruction operand can specify its class instead of "
           "'registers:'";
  if (hasComment(Function, Entry))
    return "its entry in 'registers:' has a comment";
  return "";
}

void writeClassInBody(const Section &Function, const YamlNode &Entry,
                      std::vector<TextEdit> &Edits) {
  for (const Operand *Op :
       findOperandsForClass(Function, *findEntryRegister(Function, Entry))) {
    if (!Op->getRegClass().empty())
      continue;
    StringRef PrecedingText =
        Op->getSubReg().empty() ? Op->getReg() : Op->getSubReg();
    Edits.push_back({Function.getRange(PrecedingText.take_back(0)),
                     ":" + Entry.getEntryScalar("class").str()});
  }
}

CleanUpPlan inlineRegisters(const Section &Function) {
  CleanUpPlan Plan;
  const YamlNode *Table = Function->getYaml().findChild("registers");
  if (!Table)
    return Plan;
  std::vector<const YamlNode *> MovableEntries;
  for (const YamlNode &Entry : Table->Children)
    if (getReasonToKeepEntry(Function, Entry).empty())
      MovableEntries.push_back(&Entry);
  Plan.Loc = Function.getRange(Table->Key);
  Plan.ChangeCount =
      eraseFromTable(Function, *Table, MovableEntries, Plan.Edits);
  if (Plan.hasEdits())
    for (const YamlNode *Entry : MovableEntries)
      writeClassInBody(Function, *Entry, Plan.Edits);
  return Plan;
}

} // namespace mirls
