#include "mirlib/lint/FileContext.h"
#include "mirlib/lint/CheckoutRecords.h"

namespace mirls {

void FileContext::forEachIndexInParallel(
    ArrayRef<size_t> Indexes, llvm::function_ref<void(size_t)> Callback) const {
  constexpr size_t ChunkSize = 64;
  auto ProcessChunk = [&](size_t ChunkIndex) {
    llvm::for_each(
        Indexes.drop_front(ChunkIndex * ChunkSize).take_front(ChunkSize),
        Callback);
  };
  Ctx.parallelFor(llvm::divideCeil(Indexes.size(), ChunkSize), ProcessChunk);
}

std::shared_ptr<const NameList> RunContext::getNames(NameKind Kind) const {
  if (Ctx.LLVM->hasExactTables())
    return Ctx.LLVM->getNames(Kind, Config.getTriple(File));
  std::shared_ptr<const NameList> Names;
  if (Kind < NameKind::Architecture && Kind != NameKind::RegisterClassNumber)
    if (const std::shared_ptr<const TableGenRecords> Records =
            getCheckoutRecords(*this))
      Names = Records->getNames(Kind);
  return Names ? Names : std::make_shared<NameList>();
}

Range RunContext::getFlagRange(StringRef Flag, StringRef Item) const {
  if (!Config.Command)
    return {};
  for (const ToolCommand::FlagArgument &FlagArg :
       Config.Command->FlagArguments) {
    if (FlagArg.Name != Flag)
      continue;
    if (Item.empty())
      return FlagArg.Loc;
    for (auto [Text, Loc] : FlagArg.getListItems())
      if (Text == Item)
        return Loc;
  }
  return Config.Command->getProgramLoc();
}

void RunContext::forEachInstrWarning(
    InstrWarning::WarningKind Kind,
    llvm::function_ref<void(const Section &, const Instruction &,
                            const InstrWarning &)>
        Callback) const {
  for (const auto &[Function, DocResult] : Verification.Documents)
    for (const InstrWarning &Warning : DocResult->Warnings) {
      if (Warning.Kind != Kind)
        continue;
      // LLVM parses the instructions of a quoted body, but our parser does not,
      // so they have no source ranges.
      ArrayRef<Instruction> Instrs = (*Function)->getBody().Instructions;
      if (Warning.InstrIndex < Instrs.size())
        Callback(*Function, Instrs[Warning.InstrIndex], Warning);
    }
}

AnalysisContext RunContext::createAnalysisContext() const {
  AnalysisContext Result = Ctx;
  if (Config.Command)
    Result.UserOverrides.RunLineNumber = Config.Command->RunLineNumber;
  return Result;
}

} // namespace mirls
