#include "mirlib/refactor/CleanUps.h"
#include "mirlib/refactor/EraseEdits.h"
#include "mirlib/refactor/reduce/MIRTransforms.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::mirtransform {

static void eraseEnclosingLine(const MIRTransformState &State,
                               StringRef Slice) {
  State.Edits.push_back(
      eraseLine(State.Function,
                getEnclosingLine(State.Function->getText(), Slice.begin())));
}

void eraseIRNames(const MIRTransformState &State) {
  if (!State.Selector.selectNext())
    return;
  eraseIRReferences(State.Function, State.Edits);
  for (const Instruction &I : State.Function->getBody().Instructions) {
    const SmallVector<Token, 16> Tokens = tokenize(I.MemoryOperands);
    for (size_t Index = 0; Index + 2 < Tokens.size(); ++Index)
      if (Tokens[Index].is(TokenKind::Comma) &&
          Tokens[Index + 1].is(TokenKind::MetadataKeyword) &&
          Tokens[Index + 2].is(TokenKind::Metadata))
        State.replaceSlice(
            mergeSlices(Tokens[Index].Text, Tokens[Index + 2].Text));
  }
}

/// Erases \p Slice of \p I with the blanks and \p Separators that precede it.
static void eraseWithSeparator(const MIRTransformState &State,
                               const Instruction &I, StringRef Slice,
                               StringRef Separators) {
  const StringRef Before = sliceBetween(I.Text.begin(), Slice.begin());
  State.replaceSlice(sliceBetween(
      Before.rtrim().rtrim(Separators).rtrim().end(), Slice.end()));
}

void eraseInstructionAttributes(const MIRTransformState &State) {
  for (const Instruction &I : State.Function->getBody().Instructions)
    if (!I.Attributes.empty() && State.Selector.selectNext())
      eraseWithSeparator(State, I, I.Attributes, ",");
}

void eraseMemoryOperands(const MIRTransformState &State) {
  // A generic instruction is invalid without its memory operand.
  for (const Instruction &I : State.Function->getBody().Instructions)
    if (!I.MemoryOperands.empty() && !I.isGeneric() &&
        State.Selector.selectNext())
      eraseWithSeparator(State, I, I.MemoryOperands, ":");
}

static bool isInlineAsm(const Instruction &I) {
  return I.Opcode.starts_with("INLINEASM");
}

static bool isOptionalOperand(const Instruction &I, const Operand &Op) {
  if (!isInlineAsm(I))
    return Op.hasFlag(Operand::Implicit) ||
           Op.Text.starts_with_insensitive("csr_") ||
           Op.Text.starts_with("CustomRegMask");
  // A clobber, which is erased with the flag operand that precedes it.
  return Op.hasFlag(Operand::Implicit) && Op.hasFlag(Operand::EarlyClobber) &&
         &Op != I.getArguments().begin() && !std::prev(&Op)->isRegister();
}

void eraseImplicitOperands(const MIRTransformState &State) {
  for (const Instruction &I : State.Function->getBody().Instructions) {
    std::vector<std::string> Arguments;
    for (const Operand &Op : I.getArguments())
      if (!isOptionalOperand(I, Op) || !State.Selector.selectNext())
        Arguments.push_back(Op.Text.str());
      else if (isInlineAsm(I))
        Arguments.pop_back();

    if (Arguments.size() < I.getArguments().size())
      State.replaceSlice(I.Text, formatWithArguments(I, Arguments));
  }
}

void eraseFlags(const MIRTransformState &State) {
  for (const Instruction &I : State.Function->getBody().Instructions) {
    if (!I.Flags.empty() && State.Selector.selectNext())
      State.replaceSlice(sliceBetween(I.Flags.begin(), I.Opcode.begin()));
    for (const Operand &Op : I.Operands) {
      if (!Op.isRegister())
        continue;
      const StringRef Flags =
          sliceBetween(Op.Text.begin(), Op.getReg().begin());
      for (const Token &Tok : tokenize(Flags))
        if (parseRegisterFlag(Tok.Text) &
                (Operand::Killed | Operand::Dead | Operand::Renamable) &&
            State.Selector.selectNext())
          State.replaceSlice(sliceBetween(
              Tok.Text.begin(),
              sliceBetween(Tok.Text.end(), Flags.end()).ltrim().begin()));
    }
  }
}

void eraseBlockAttributes(const MIRTransformState &State) {
  for (const Block &B : State.Function->getBody().Blocks) {
    if (B.Header.contains('(') && State.Selector.selectNext())
      State.replaceSlice(sliceBetween(B.Label.end(), B.Header.end()), ":");
    for (StringRef Line : B.Successors)
      if (State.Selector.selectNext())
        eraseEnclosingLine(State, Line);
  }
}

void eraseLiveIns(const MIRTransformState &State) {
  for (const Block &B : State.Function->getBody().Blocks)
    for (StringRef Line : B.LiveIns) {
      const auto Entries =
          llvm::to_vector(llvm::split(Line.split(':').second, ','));
      std::vector<StringRef> Kept;
      for (StringRef Entry : Entries)
        if (!State.Selector.selectNext())
          Kept.push_back(Entry.trim());
      if (Kept.empty())
        eraseEnclosingLine(State, Line);
      else if (Kept.size() < Entries.size())
        State.replaceSlice(Line, "liveins: " + llvm::join(Kept, ", "));
    }
}

void inlineRegisterTable(const MIRTransformState &State) {
  if (State.Function->getYaml().findChild("registers") &&
      State.Selector.selectNext())
    llvm::append_range(State.Edits, inlineRegisters(State.Function).Edits);
}

void eraseInstructionTables(const MIRTransformState &State) {
  const YamlNode &Root = State.Function->getYaml();
  std::vector<const YamlNode *> Erased;
  for (const YamlNode &Entry : Root.Children)
    if (llvm::is_contained({"liveins", "callSites", "calledGlobals",
                            "debugValueSubstitutions"},
                           Entry.Key) &&
        State.Selector.selectNext())
      Erased.push_back(&Entry);
  eraseEntries(State.Function, Root, Erased, State.Edits);
}

/// Whether the function is invalid or less strictly verified without \p Entry.
/// Only an llc with assertions checks the properties that a pass requires.
static bool isRequiredKey(const YamlNode &Entry) {
  return Entry.Key == "name" || Entry.Key == "body" ||
         (Entry.isTrue() &&
          llvm::is_contained(
              {"tracksRegLiveness", "legalized", "regBankSelected", "selected"},
              Entry.Key));
}

/// Whether an instruction refers to the object that the table's \p Entry
/// declares.
static bool isReferencedEntry(const Document &Function, const YamlNode &Table,
                              const YamlNode &Entry) {
  const DocumentIndex &Index = Function.getIndex();
  // An operand can specify the class of a register.
  return Table.Key != "registers" &&
         llvm::any_of(Index.getOccurrencesIn(Entry.getEntryScalar("id")),
                      [&](const Occurrence &Id) {
                        return llvm::any_of(
                            Index.getSymbol(Id).Occurrences,
                            std::mem_fn(&Occurrence::isInInstruction));
                      });
}

void eraseKeys(const MIRTransformState &State) {
  const YamlNode &Root = State.Function->getYaml();
  std::vector<const YamlNode *> ErasedKeys;
  for (const YamlNode &Table : Root.Children) {
    if (isRequiredKey(Table))
      continue;
    if (Table.Children.empty() || Table.Key == "jumpTable") {
      if (State.Selector.selectNext())
        ErasedKeys.push_back(&Table);
      continue;
    }
    std::vector<const YamlNode *> ErasedEntries;
    for (const YamlNode &Entry : Table.Children)
      if (!(Entry.findChild("id") &&
            isReferencedEntry(*State.Function.Doc, Table, Entry)) &&
          State.Selector.selectNext())
        ErasedEntries.push_back(&Entry);
    eraseFromTable(State.Function, Table, ErasedEntries, State.Edits);
  }
  eraseEntries(State.Function, Root, ErasedKeys, State.Edits);
}

void eraseStackFields(const MIRTransformState &State) {
  for (StringRef Key : {"fixedStack", "stack"})
    for (const YamlNode &Entry :
         State.Function->getYaml().getEntryChildren(Key)) {
      std::vector<const YamlNode *> Erased;
      for (const YamlNode &Field : Entry.Children)
        if (Field.Key != "id" && Field.Key != "size" &&
            State.Selector.selectNext())
          Erased.push_back(&Field);
      eraseEntries(State.Function, Entry, Erased, State.Edits);
    }
}

void renumberSymbols(const MIRTransformState &State) {
  if (!State.Selector.selectNext())
    return;
  llvm::append_range(State.Edits,
                     renumberRegistersAndBlocks(State.Function).Edits);
  const DocumentIndex &Index = State.Function->getIndex();
  for (StringRef Key : {"fixedStack", "stack"})
    for (auto [Number, Entry] :
         llvm::enumerate(State.Function->getYaml().getEntryChildren(Key)))
      if (const YamlNode *Id = Entry.findChild("id"))
        for (const Occurrence &Def : Index.getOccurrencesIn(Id->getScalar()))
          for (const Occurrence *O : Index.getSymbol(Def).Occurrences)
            State.replaceSlice(
                O->Text.drop_until(llvm::isDigit).take_while(llvm::isDigit),
                std::to_string(Number));
}

} // namespace mirls::mirtransform
