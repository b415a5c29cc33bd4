#include "mirlib/refactor/NameEdits.h"
#include "mirlib/refactor/EraseEdits.h"
#include "mirlib/refactor/RegisterTable.h"
#include "mirlib/source/RegisterType.h"
#include "mirlib/support/Diff.h"
#include "llvm/ADT/StringExtras.h"

using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

namespace mirls {

static bool isNumber(StringRef Name) {
  return !Name.empty() && llvm::all_of(Name, llvm::isDigit);
}

/// Returns the name suffix that follows \p O, such as the `exit` of
/// `%bb.1.exit`, or null.
static const Occurrence *findNameSuffix(const Section &Sec,
                                        const Occurrence &O) {
  const Occurrence *NextOccurrence = &O + 1;
  return NextOccurrence != Sec->getIndex().getOccurrences().end() &&
                 NextOccurrence->Role == SymbolRole::Suffix
             ? NextOccurrence
             : nullptr;
}

Expected<StringRef> getRenamableText(Reference Target) {
  const Symbol &S = Target.getSymbol();
  if (S.Kind == SymbolKind::PhysicalRegister || S.Kind == SymbolKind::Opcode)
    return createStringError(formatv(
        "{0} is defined by the target and cannot be renamed", S.getSpelling()));
  if (S.Kind == SymbolKind::Global && S.Name.starts_with("llvm."))
    return createStringError(formatv(
        "{0} is reserved by LLVM and cannot be renamed", S.getSpelling()));
  if (S.Kind == SymbolKind::Constant)
    return createStringError(formatv(
        "{0} is numbered by its index in 'constants:', regardless of its id",
        S.getSpelling()));
  if (!S.isLocal() && isNumber(S.Name))
    return createStringError(
        formatv("{0} is numbered by its position in the IR", S.getSpelling()));
  const Occurrence *Suffix = findNameSuffix(*Target.Sec, *Target.Occ);
  return mergeSlices(Target.Occ->Text, (Suffix ? Suffix : Target.Occ)->Text);
}

/// Returns \p Name without its full or partial sigil.
static StringRef stripSigil(SymbolKind Kind, StringRef Name) {
  const std::string Sigil = SymbolName{Kind, "", {}}.getSpelling();
  Name.consume_front(StringRef(Sigil).take_front());
  Name.consume_front(StringRef(Sigil).drop_front());
  return Name;
}

/// Returns the text of \p Ref after its sigil, including any quotes.
static StringRef getNameText(Reference Ref) {
  StringRef Text = Ref.Occ->Text;
  if (Ref.getSymbol().isLocal() &&
      Ref.getSymbol().Kind != SymbolKind::VirtualRegister)
    return Text.drop_until(llvm::isDigit);
  if (!(*Ref.Sec)->isIR() && !Ref.getSymbol().Scope.empty() &&
      (Text.starts_with("%ir.") || Text.starts_with("%ir-block.")))
    return Text.split('.').second;
  return Text.drop_front(Text.starts_with("%") || Text.starts_with("@"));
}

static void replaceNames(const SourceFile &File, Reference Target,
                         StringRef NewName, std::vector<TextEdit> &Edits) {
  for (Reference Ref : findOccurrences(File, Target))
    Edits.push_back({Ref.Sec->getRange(getNameText(Ref)), NewName.str()});
}

static Error checkNameConflict(const Section *Sec, const SymbolName &Name) {
  const Symbol *ExistingSymbol =
      Sec ? (*Sec)->getIndex().findSymbol(Name) : nullptr;
  if (!ExistingSymbol)
    return Error::success();
  const Occurrence *Def = ExistingSymbol->getFirstDef();
  return createStringError(formatv(
      "{0} is already in use: see line {1}", ExistingSymbol->getSpelling(),
      Sec->getLineNumber(
          (Def ? Def : ExistingSymbol->Occurrences.front())->Text) +
          1));
}

static Error validateSymbolName(StringRef Name, bool IsRegister) {
  if (!Name.empty() && !llvm::isDigit(Name.front()) && Name.front() != '-' &&
      llvm::all_of(Name, IsRegister ? isRegisterChar : isIdentifierChar))
    return Error::success();
  return createStringError(
      formatv("'{0}' is not a valid name: use letters, digits, {1}'_', '-' and "
              "'$', and start with neither a digit nor '-'",
              Name, IsRegister ? "" : "'.', "));
}

/// Returns \p Digits without leading zeros. Fails if another symbol of the same
/// kind as \p Target has that number.
static Expected<std::string> parseUnusedNumber(Reference Target,
                                               StringRef Digits) {
  int32_t Value;
  if (Digits.getAsInteger(10, Value))
    return createStringError(
        formatv("{0} is too large: the maximum is 2147483647", Digits));
  std::string Number = std::to_string(Value);
  if (Number != Target.getSymbol().Name)
    if (Error Err = checkNameConflict(Target.Sec,
                                      {Target.getSymbol().Kind, Number, {}}))
      return Err;
  return Number;
}

/// LLVM's printer lists a block's predecessors in a comment.
static void renameInPredecessors(const SourceFile &File, Reference Block,
                                 StringRef NewName,
                                 std::vector<TextEdit> &Edits) {
  const Section &IR = *File.getIRSection();
  const Symbol *Label = IR->getIndex().findSymbol(Block.getSymbol());
  const IREntity *Function = findNodeAt(
      IR->getIR().Entities, Label->Occurrences.front()->Text.begin());
  for (StringRef Remaining = Function ? Function->Body : "";
       !(Remaining = Remaining.split("; preds = ").second).empty();)
    for (StringRef Item : llvm::split(takeLine(Remaining), ", "))
      if (Item.consume_front("%") && Item == Label->Name)
        Edits.push_back({IR.getRange(Item), NewName.str()});
}

/// Returns the comdat name after the leading `$` of \p Text, including any
/// quotes.
static StringRef getComdatName(StringRef Text) {
  if (!Text.consume_front("$"))
    return {};
  return Text.starts_with("\"") ? Text.take_front(Text.find('"', 1) + 1)
                                : Text.take_while(isIdentifierChar);
}

/// Returns the name in the `comdat($name)` of \p Entity, an empty string for a
/// bare `comdat`, or std::nullopt if \p Entity has no comdat.
static std::optional<StringRef> findComdatUse(const IREntity &Entity) {
  StringRef Remaining =
      sliceBetween(Entity.Name.end(), Entity.Body.data() ? Entity.Body.begin()
                                                         : Entity.Text.end());
  while (!(Remaining = Remaining.ltrim()).empty()) {
    if (Remaining.consume_front("\"")) {
      Remaining = Remaining.split('"').second;
      continue;
    }
    const StringRef Word = Remaining.take_while([](char C) {
      return isIdentifierChar(C) || C == '@' || C == '%' || C == '!';
    });
    Remaining = Remaining.drop_front(std::max<size_t>(Word.size(), 1)).ltrim();
    if (Word == "comdat")
      return Remaining.consume_front("(") ? getComdatName(Remaining.ltrim())
                                          : "";
  }
  return std::nullopt;
}

/// Renames the comdat whose key is the global \p OldName, and its uses.
static Error renameComdat(const Section &IR, StringRef OldName,
                          StringRef NewName, std::vector<TextEdit> &Edits) {
  std::vector<StringRef> Occurrences;
  const IREntity *ConflictingEntity = nullptr;
  bool IsKey = false;
  for (const IREntity &Entity : IR->getIR().Entities) {
    StringRef Name = getComdatName(Entity.Text);
    if (Name.trim('"') == NewName)
      ConflictingEntity = &Entity;
    if (Entity.Name.starts_with("@"))
      if (const std::optional<StringRef> Use = findComdatUse(Entity)) {
        Name = *Use;
        IsKey |= Entity.Name.drop_front().trim('"') == OldName &&
                 (Name.empty() || Name.trim('"') == OldName);
      }
    if (Name.trim('"') == OldName)
      Occurrences.push_back(Name);
  }
  if (!IsKey)
    return Error::success();
  if (ConflictingEntity)
    return createStringError(
        formatv("the comdat ${0} is already in use: see line {1}", NewName,
                IR.getLineNumber(ConflictingEntity->Text) + 1));
  for (StringRef Name : Occurrences)
    Edits.push_back({IR.getRange(Name), NewName.str()});
  return Error::success();
}

static Error renameInIR(const SourceFile &File, Reference Target,
                        StringRef NewName, NameEdits &Result) {
  const Symbol &S = Target.getSymbol();
  if (NewName == S.Name)
    return Error::success();
  if (Error Err = getRenamableText(Target).takeError())
    return Err;
  if (Error Err = validateSymbolName(NewName, false))
    return Err;
  if (S.Kind == SymbolKind::Global) {
    if (NewName.starts_with("llvm."))
      return createStringError(
          "names that start with 'llvm.' are reserved by LLVM");
    for (const Section &Sec : File.getSections())
      if (Error Err = checkNameConflict(&Sec, {S.Kind, NewName, {}}))
        return Err;
    if (File.getIRSection())
      if (Error Err =
              renameComdat(*File.getIRSection(), S.Name, NewName, Result.Edits))
        return Err;
  } else {
    if (!File.getIRSection())
      return createStringError(formatv(
          "'{0}' is a name in the IR, and the file has no IR section", S.Name));
    if (!(*File.getIRSection())->getIndex().findSymbol(S))
      return createStringError(formatv("the IR has no {0}", S.getSpelling()));
    for (SymbolKind Kind : {SymbolKind::IRValue, SymbolKind::IRBlock})
      if (Error Err =
              checkNameConflict(File.getIRSection(), {Kind, NewName, S.Scope}))
        return Err;
    Result.Function = File.findFunction(S.Scope);
  }
  replaceNames(File, Target, NewName, Result.Edits);
  if (S.Kind == SymbolKind::IRBlock)
    renameInPredecessors(File, Target, NewName, Result.Edits);
  Result.OutputNames.OldName = S.Name;
  Result.OutputNames.NewName = NewName;
  Result.OutputNames.Scope = S.Scope;
  return Error::success();
}

/// Returns the IR block or alloca that corresponds to the block or stack slot
/// \p Target.
static const Occurrence *findIRCounterpart(Reference Target) {
  const Section &Sec = *Target.Sec;
  const Occurrence *Def = Target.getSymbol().getFirstDef();
  if (!Def)
    return findNameSuffix(Sec, *Target.Occ);
  StringRef Definition;
  if (const Block *B = findNodeAt(Sec->getBody().Blocks, Def->Text.begin()))
    Definition = B->Header;
  else if (const YamlNode *Slot = findNodeAt(
               Sec->getYaml().getEntryChildren("stack"), Def->Text.begin()))
    Definition = Slot->getEntryScalar("name");
  for (const Occurrence &O : Sec->getIndex().getOccurrencesIn(Definition))
    if (!Sec->getIndex().getSymbol(O).Scope.empty())
      return &O;
  return nullptr;
}

/// \p NewName has the form `7`, `exit` or `7.exit`.
static Error renameNumberedSymbol(const SourceFile &File, Reference Target,
                                  StringRef NewName, NameEdits &Result) {
  const Symbol &S = Target.getSymbol();
  if (auto [Digits, Name] = NewName.split('.'); isNumber(Digits)) {
    Expected<std::string> Number = parseUnusedNumber(Target, Digits);
    if (!Number)
      return Number.takeError();
    if (*Number != S.Name)
      replaceNames(File, Target, *Number, Result.Edits);
    NewName = Name;
  }
  if (NewName.empty())
    return Error::success();
  if (const Occurrence *IROccurrence = findIRCounterpart(Target))
    return renameInIR(File, {Target.Sec, IROccurrence}, NewName, Result);
  if (S.Kind != SymbolKind::Block && S.Kind != SymbolKind::StackSlot)
    return createStringError(
        formatv("a {0} has a number, but no name", getSymbolKindName(S.Kind)));
  return createStringError(formatv(
      "{0} can only be renumbered: it has no IR {1} to provide a name",
      S.getSpelling(), S.Kind == SymbolKind::Block ? "block" : "alloca"));
}

/// Also removes \p Target from `registers:`, because the YAML tables accept
/// only numbered registers.
static Error assignRegisterName(Reference Target, StringRef NewName,
                                NameEdits &Result) {
  const Section &Sec = *Target.Sec;
  auto CreateError = [&](const Twine &Reason) {
    return createStringError(Target.getSymbol().getSpelling() +
                             " can only be renumbered: " + Reason);
  };
  for (const Occurrence *O : Target.getSymbol().Occurrences) {
    const auto Path = Sec->getYaml().findPathTo(O->Text.begin());
    if (Path.size() == 3 && Path[0]->Key == "registers" &&
        Path[2]->Key == "id") {
      if (std::string Reason = getReasonToKeepEntry(Sec, *Path[1]);
          !Reason.empty())
        return CreateError(Reason);
      if (!eraseFromTable(Sec, *Path[0], Path[1], Result.Edits))
        return CreateError("its entry in 'registers:' has a comment");
      writeClassInBody(Sec, *Path[1], Result.Edits);
      Result.ReordersRegisters = true;
    } else if (!Path.empty() && Path.back()->Key == "virtual-reg") {
      return CreateError(
          "the function's 'liveins:' does not accept named registers");
    } else if (O->Text.end()[0] == '.' &&
               !tokenize(("%" + NewName + ".sub").str())[0].is(
                   TokenKind::VirtualRegister)) {
      return createStringError(formatv(
          "with its sub-register index, %{0} would not parse as a register",
          NewName));
    } else {
      Result.Edits.push_back(
          {Sec.getRange(O->Text.drop_front()), NewName.str()});
    }
  }
  return Error::success();
}

static Error renameRegister(const SourceFile &File, Reference Target,
                            StringRef RequestedName, NameEdits &Result) {
  const Section &Sec = *Target.Sec;
  std::string NewName = RequestedName.str();
  if (isNumber(RequestedName))
    if (Error Err = parseUnusedNumber(Target, RequestedName).moveInto(NewName))
      return Err;
  if (NewName == Target.getSymbol().Name)
    return Error::success();
  if (isNumber(NewName))
    replaceNames(File, Target, NewName, Result.Edits);
  else if (Error InvalidNameErr = validateSymbolName(NewName, true))
    return InvalidNameErr;
  else if (Error ConflictErr = checkNameConflict(
               &Sec, {SymbolKind::VirtualRegister, NewName, {}}))
    return ConflictErr;
  else if (Error Err = assignRegisterName(Target, NewName, Result))
    return Err;

  std::vector<TextEdit> DocumentEdits = Result.Edits;
  for (TextEdit &Edit : DocumentEdits) {
    Edit.Loc.Begin.Line -= Sec.FirstLine;
    Edit.Loc.End.Line -= Sec.FirstLine;
  }
  const Document RenamedDoc(
      applyEdits(Sec->getText(), std::move(DocumentEdits)));
  Result.OutputNames.compareRegisters(*Sec.Doc, RenamedDoc);
  return Error::success();
}

Expected<NameEdits> computeNameEdits(const SourceFile &File, Reference Target,
                                     StringRef NewName) {
  if (Error Err = getRenamableText(Target).takeError())
    return Err;
  const Symbol &S = Target.getSymbol();
  NewName = stripSigil(S.Kind, NewName.trim());
  if (NewName.empty())
    return createStringError("the new name is empty");
  NameEdits Result{.Function = S.isLocal() ? Target.Sec : nullptr};
  auto *RenameFn = S.Kind == SymbolKind::VirtualRegister ? renameRegister
                   : S.isLocal()                         ? renameNumberedSymbol
                                                         : renameInIR;
  if (Error Err = RenameFn(File, Target, NewName, Result))
    return Err;
  return Result;
}

} // namespace mirls
