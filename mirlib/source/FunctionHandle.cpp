#include "mirlib/source/FunctionHandle.h"

namespace mirls {

StringRef getIRResultName(StringRef Instruction) {
  if (!Instruction.starts_with("%"))
    return {};
  if (Instruction.starts_with("%\""))
    return Instruction.take_front(Instruction.find('"', 2) + 1);
  return Instruction.take_front(
      1 + Instruction.drop_front().take_while(isIdentifierChar).size());
}

StringRef getIROpcode(StringRef Instruction) {
  StringRef Opcode = Instruction.drop_front(getIRResultName(Instruction).size())
                         .ltrim(" \t\r\n=")
                         .take_while(isIdentifierChar);
  return Opcode.ends_with("tail") ? "call" : Opcode;
}

StringRef getIROutlineEntry(StringRef Instruction) {
  const StringRef ResultName = getIRResultName(Instruction);
  return ResultName.size() > 1 && !llvm::isDigit(ResultName[1])
             ? ResultName
             : getIROpcode(Instruction);
}

/// LLVM converts llvm.dbg.* calls to debug records, which are not instructions.
static bool isDebugRecord(StringRef Instruction) {
  return Instruction.starts_with("#dbg_") ||
         (getIROpcode(Instruction) == "call" &&
          Instruction.contains("@llvm.dbg."));
}

Range FunctionHandle::getRange() const {
  return SourceSection->getRange(isIR() ? IRDefinition->Text
                                        : (*SourceSection)->getYaml().RawValue);
}

std::vector<StringRef> FunctionHandle::getInstructions() const {
  std::vector<StringRef> Instrs = OutlinedInstrs;
  if (isIR()) {
    Instrs.push_back(
        sliceBetween(IRDefinition->Text.begin(), IRDefinition->Body.begin())
            .rtrim("{ \t\r\n"));
    llvm::copy_if(IRDefinition->Instructions, std::back_inserter(Instrs),
                  std::not_fn(isDebugRecord));
  } else if (!IsPassGenerated) {
    for (const Instruction &I : (*SourceSection)->getBody().Instructions)
      Instrs.push_back(I.Text);
  }
  return Instrs;
}

std::optional<uint32_t> FunctionHandle::findInstructionAt(Position Pos) const {
  const std::vector<StringRef> Instrs = getInstructions();
  const char *Cursor = SourceSection->getCursor(Pos);
  const StringRef Line = getEnclosingLine((*SourceSection)->getText(), Cursor);
  auto It = llvm::partition_point(
      Instrs, [&](StringRef Text) { return Text.end() <= Line.begin(); });
  if (It == Instrs.end() || It->begin() > Line.end())
    return std::nullopt;
  // A line with a bundle's brace can contain several instructions.
  while (std::next(It) != Instrs.end() && std::next(It)->begin() <= Cursor)
    ++It;
  return It - Instrs.begin();
}

static bool hasBody(const IREntity &Entity) {
  return Entity.Kind == IREntity::Definition && Entity.Body.data() &&
         Entity.Name.starts_with("@");
}

static FunctionHandle createFunctionHandle(const Section &IR,
                                           const IREntity &Definition) {
  DocumentIndex TempIndex;
  return {&IR, &Definition,
          TempIndex.canonicalizeName(Definition.Name.drop_front()).str()};
}

static FunctionHandle createFunctionHandle(const Section &Function) {
  return {&Function, nullptr, Function->getName().str()};
}

static std::vector<FunctionHandle> getIRFunctionHandles(const Section &IR) {
  std::vector<FunctionHandle> Functions;
  for (const IREntity &Entity : IR->getIR().Entities)
    if (hasBody(Entity))
      Functions.push_back(createFunctionHandle(IR, Entity));
  return Functions;
}

std::vector<FunctionHandle> getIRFunctionHandles(const SourceFile &File) {
  const Section *IR = File.getIRSection();
  return IR ? getIRFunctionHandles(*IR) : std::vector<FunctionHandle>();
}

std::vector<FunctionHandle> getFunctionHandles(const SourceFile &File) {
  std::vector<FunctionHandle> Functions;
  for (const Section &S : File.getSections())
    if (S->isFunction())
      Functions.push_back(createFunctionHandle(S));
    else if (File.getLanguage() == Language::Log)
      llvm::append_range(Functions, getIRFunctionHandles(S));
  return Functions.empty() ? getIRFunctionHandles(File) : Functions;
}

std::optional<FunctionHandle>
findFunctionAtLine(const SourceFile &File, uint32_t Line, bool AllowNearest) {
  const Section &EnclosingSection = File.getSectionAt(Line);
  if (EnclosingSection->isFunction())
    return createFunctionHandle(EnclosingSection);
  if (&EnclosingSection == File.getIRSection() ||
      File.getLanguage() == Language::Log)
    for (const IREntity &Entity : EnclosingSection->getIR().Entities)
      if (hasBody(Entity) &&
          EnclosingSection.getLineNumber(Entity.Text) <= Line &&
          Line <= EnclosingSection.getPosition(Entity.Text.end()).Line)
        return createFunctionHandle(EnclosingSection, Entity);
  if (!AllowNearest)
    return std::nullopt;

  std::optional<FunctionHandle> NearestFunction;
  for (FunctionHandle &Function : getFunctionHandles(File))
    if (NearestFunction = std::move(Function);
        Line <= NearestFunction->getRange().End.Line)
      break;
  return NearestFunction;
}

llvm::Expected<FunctionHandle> findIRFunction(const SourceFile &File,
                                              const FunctionHandle &Function) {
  if (Function.isIR())
    return Function;
  for (FunctionHandle &Candidate : getIRFunctionHandles(File))
    if (Candidate.Name == Function.Name)
      return std::move(Candidate);
  return llvm::createStringError(
      formatv("instruction selection requires LLVM IR, but the file has no IR "
              "definition of {0}()",
              Function.Name));
}

} // namespace mirls
