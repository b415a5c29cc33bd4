#include "mirlib/lint/ErrorContext.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/source/RegisterType.h"

namespace mirls::rules {

/// Returns the part of \p Text between \p Prefix and the next " register", in
/// lowercase, which is how MIR spells a register class.
static std::string extractClassName(StringRef Text, StringRef Prefix) {
  return Text.split(Prefix).second.split(" register").first.lower();
}

/// Returns the registers in the class \p ClassName whose assembly name equals
/// the error text. For example, in RISC-V MIR `$t0` is a matrix tile, and the
/// temporary t0 is `$x5`.
static NameList findClassMembersByAsmName(StringRef ClassName,
                                          const ErrorContext &C) {
  if (!C.getTarget() || !C.ErrorText.starts_with("$"))
    return {};
  const TargetTables &Tables = C.getTarget()->getTables();
  NameList Matches;
  for (const ClassDescription &Class : Tables.Classes)
    if (ClassName.equals_insensitive(Class.Name))
      for (uint32_t Member : Class.Members)
        if (Tables.Registers[Member].AssemblyName == C.ErrorText.drop_front())
          Matches.push_back("$" + Tables.Registers[Member].Name);
  return Matches;
}

/// Returns whether a COPY between \p Class and \p Other keeps the size, or that
/// is unknown.
static bool canCopyWithClass(const ClassDescription &Class,
                             const Operand &Other, const ErrorContext &C) {
  const TargetTables &Tables = C.getTarget()->getTables();
  if (Other.isPhysical()) {
    const RegisterDescription *Register =
        Tables.findRegister(Other.getReg().drop_front());
    return !Register ||
           llvm::any_of(Tables.Classes, [&](const ClassDescription &Candidate) {
             return Candidate.SizeInBits == Class.SizeInBits &&
                    llvm::is_contained(Candidate.Members,
                                       Tables.getRegisterIndex(*Register));
           });
  }
  const DocumentIndex &Index = C.Doc.getIndex();
  const Occurrence *O = Index.findOccurrenceAt(Other.getReg().begin());
  const ClassDescription *OtherClass =
      O && Other.getSubReg().empty()
          ? Tables.findClass(getRegisterType(C.Doc, Index.getSymbol(*O)).Class)
          : nullptr;
  return !OtherClass || OtherClass->SizeInBits == Class.SizeInBits;
}

/// Returns whether the register of \p Op, an operand of \p I, can have \p
/// Class.
static bool fitsOperand(const ClassDescription &Class, const Instruction &I,
                        const Operand &Op, const ErrorContext &C) {
  const TargetTables &Tables = C.getTarget()->getTables();
  if (!Op.getSubReg().empty())
    return llvm::any_of(Class.SubRegisterIndices, [&](uint32_t Index) {
      return Tables.SubRegisterIndices[Index].Name == Op.getSubReg().ltrim('.');
    });
  if (I.Opcode == "COPY" && I.Operands.size() >= 2)
    return canCopyWithClass(Class, I.Operands[&Op == I.Operands.data()], C);
  if (const OpcodeDescription *Opcode = C.getTarget()->findOpcode(I.Opcode))
    for (auto [Index, Description] : llvm::enumerate(Opcode->Operands))
      if (I.getLLVMOperand(Index) == &Op)
        if (const ClassDescription *Required =
                Tables.findClass(Description.Class))
          return llvm::is_contained(Required->SubClasses,
                                    &Class - Tables.Classes.data());
  return true;
}

/// Offers the largest class that fits every operand of the register.
static void addClassChangeFix(DiagnosticBuilder &Diag, const ErrorContext &C) {
  // The limit avoids quadratic time if each of many uses has this error.
  constexpr size_t MaxOccurrenceCount = 200;
  const Symbol *Register = C.getSymbol();
  if (!C.getTarget() || !Register ||
      Register->Kind != SymbolKind::VirtualRegister ||
      Register->Occurrences.size() > MaxOccurrenceCount)
    return;
  std::vector<const ClassDescription *> Classes;
  for (const ClassDescription &Class : C.getTarget()->getTables().Classes)
    if (Class.IsAllocatable)
      Classes.push_back(&Class);
  SmallVector<StringRef> Spellings;
  for (const Occurrence *O : Register->Occurrences) {
    if (const Operand *Op = findEnclosingOperand(C.Doc, *O)) {
      Spellings.push_back(Op->getRegClass());
      llvm::erase_if(Classes, [&](const ClassDescription *Class) {
        return !fitsOperand(*Class, C.Doc.getBody().Instructions[O->InstrIndex],
                            *Op, C);
      });
    } else if (const YamlNode *Entry =
                   findNodeAt(C.Doc.getYaml().getEntryChildren("registers"),
                              O->Text.begin())) {
      Spellings.push_back(Entry->getEntryScalar("class"));
    }
  }
  if (Classes.empty())
    return;
  const std::string &Name =
      std::ranges::max(Classes, {}, [](const ClassDescription *Class) {
        return Class->Members.size();
      })->Name;
  std::vector<TextEdit> Edits;
  for (StringRef Spelling : Spellings)
    if (containsSlice(C.Doc.getText(), Spelling) && !Spelling.empty() &&
        Spelling != Name)
      Edits.push_back(C.createReplacement(Spelling, Name));
  if (!Edits.empty())
    Diag.addFix("Change the class of " + Register->getSpelling() + " to " +
                    Name,
                std::move(Edits), /*IsSafe=*/false);
}

static bool explainWrongRegisterClass(ErrorContext &C) {
  if (!C.Instr || !C.messageContains("register for instruction"))
    return false;
  const StringRef Details = C.Error.Details;
  const std::string ActualClass = extractClassName(Details, "but got a ");
  const std::string ExpectedClass = extractClassName(
      Details, ActualClass.empty() ? "is not a " : "Expected a ");
  if (ExpectedClass.empty() || C.ErrorText == C.Instr->Opcode)
    return C.reportOriginalError();
  DiagnosticBuilder Diag = C.reportDiagnostic(
      C.ErrorText,
      C.Instr->Opcode + " requires a register of class " + ExpectedClass +
          " here, but " + C.ErrorText + " is " +
          (ActualClass.empty() ? "not in that class" : ActualClass));
  Diag.suggestReplacements(findClassMembersByAsmName(ExpectedClass, C));
  addClassChangeFix(Diag, C);
  return true;
}

extern const Rule WrongRegisterClass = {
    .Name = "wrong-register-class",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "An operand's register is not of the class that the instruction "
               "requires.",
    .Details = "If assembly gives the name to a register of that class, as "
               "with RISC-V's `t0`, that one is suggested. For a virtual "
               "register, a fix gives it a class that fits all its operands.",
    .Example = "%17:gpr32 = ADDXrr $xzr, $xzr\n",
    .ExplainError = explainWrongRegisterClass};

} // namespace mirls::rules
