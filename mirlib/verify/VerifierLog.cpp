#include "mirlib/verify/VerifierLog.h"
#include "mirlib/source/Numbering.h"
#include "mirlib/verify/ErrorLocation.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

namespace mirls {

using Report = VerifierLog::Report;

StringRef Report::getOperandName() const {
  StringRef Name = OperandText;
  while (parseRegisterFlag(Name.split(' ').first) && Name.contains(' '))
    Name = Name.split(' ').second;
  return Name;
}

std::string Report::formatDetails() const {
  std::string Text = llvm::join(Details, " ");
  llvm::replace(Text, '\t', ' ');
  if (Text.ends_with('.'))
    Text.pop_back();
  return Text;
}

static void parseListingLine(VerifierLog::FunctionLog &FuncLog,
                             StringRef Line) {
  StringRef Text = splitSlotIndex(Line).second;
  if (Text.starts_with("bb.") && Text.ends_with(":")) {
    FuncLog.Listing.emplace_back();
    Text.drop_front(strlen("bb."))
        .consumeInteger(10, FuncLog.BlockNumbers.emplace_back());
  } else if (!FuncLog.Listing.empty() && !Text.empty() && Text != "}" &&
             !Text.starts_with(";") && !Text.starts_with("successors:") &&
             !Text.starts_with("liveins:")) {
    FuncLog.Listing.back().push_back(Line);
  }
}

static void parseReportLine(Report &R, StringRef Line) {
  uint32_t Number;
  if (Line.consume_front("- basic block: %bb.")) {
    if (!Line.consumeInteger(10, Number))
      R.BlockNumber = Number;
  } else if (Line.consume_front("- instruction: ")) {
    R.InstrText = Line;
  } else if (Line.consume_front("- operand ")) {
    if (!Line.consumeInteger(10, Number))
      R.OperandIndex = Number;
    R.OperandText = Line.drop_front().trim();
  } else if (Line.consume_front("- v. register:") ||
             Line.consume_front("- p. register:")) {
    R.OperandText = R.OperandText.empty() ? Line.trim() : R.OperandText;
  } else if (!Line.starts_with("- function:")) {
    Line.consume_front("- ");
    R.Details.push_back(Line.trim());
  }
}

VerifierLog::VerifierLog(StringRef Log) {
  FunctionLog *CurrentFunction = nullptr;
  enum { Outside, InListing, InReport } State = Outside;
  while (!Log.empty()) {
    StringRef Line = takeLine(Log);
    if (Line.consume_front(DumpHeaderMarker)) {
      CurrentFunction = &Functions[Line.rsplit(": ").first.rtrim(':')];
      *CurrentFunction = {};
      State = InListing;
    } else if (Line.consume_front(VerifierReportMarker)) {
      if (!CurrentFunction)
        CurrentFunction = &Functions[""];
      Line.consume_back(" ***");
      CurrentFunction->Reports.push_back({Line});
      State = InReport;
    } else if (isDumpedFunctionEnd(Line) || Line.starts_with("LLVM ERROR") ||
               (State == InReport && Line.empty())) {
      State = Outside;
    } else if (State == InListing) {
      parseListingLine(*CurrentFunction, Line);
    } else if (State == InReport) {
      parseReportLine(CurrentFunction->Reports.back(), Line);
    }
  }
}

namespace {

class ReportLocator {
public:
  ReportLocator(const Document &Doc, const VerifierLog::FunctionLog &FuncLog)
      : Doc(Doc), FuncLog(FuncLog), Names(Doc) {}

  LlvmError locateReport(const Report &R);

private:
  const Instruction *findInstruction(const Report &R, const Block &B);
  StringRef findErrorText(const Report &R, StringRef OperandText);

  const Document &Doc;
  const VerifierLog::FunctionLog &FuncLog;
  Numbering Names;
  /// The index of the last match in each block. Reports are in instruction
  /// order, so resuming there distinguishes identical instructions that have no
  /// slot index, and keeps the search linear.
  llvm::DenseMap<uint32_t, size_t> LastIndexByBlock;
};

} // namespace

/// Compares the lines without their metadata and names, which are numbered
/// differently when an instruction is printed separately.
static bool isSameInstruction(StringRef ListingLine, StringRef ReportLine) {
  auto [ListingIndex, ListingText] = splitSlotIndex(ListingLine);
  auto [Index, Text] = splitSlotIndex(ReportLine);
  // The listing has no slot index for an instruction inside a bundle.
  if (!Index.empty() && !ListingIndex.empty())
    return Index == ListingIndex;
  auto GetStablePrefix = [](StringRef PrintedText) {
    return PrintedText.take_front(PrintedText.find_first_of("!;{<")).rtrim();
  };
  return GetStablePrefix(Text) == GetStablePrefix(ListingText);
}

/// Returns the index in \p ListingLines of the instruction of \p R, searching
/// from \p Start.
static std::optional<size_t> findInListing(ArrayRef<StringRef> ListingLines,
                                           const Report &R, size_t Start) {
  const StringRef InstrText = R.InstrText.trim();
  if (InstrText.empty())
    return std::nullopt;
  const bool HasIndex = !splitSlotIndex(InstrText).first.empty();
  for (bool IsExactMatch : {true, false})
    for (size_t Offset = 0; Offset < ListingLines.size(); ++Offset) {
      const size_t I = (Start + Offset) % ListingLines.size();
      if (IsExactMatch && !HasIndex
              ? ListingLines[I].trim() == InstrText
              : isSameInstruction(ListingLines[I], InstrText))
        return I;
    }
  return std::nullopt;
}

const Instruction *ReportLocator::findInstruction(const Report &R,
                                                  const Block &B) {
  if (*R.BlockNumber >= FuncLog.Listing.size())
    return nullptr;
  size_t &LastIndex = LastIndexByBlock[*R.BlockNumber];
  const std::optional<size_t> Index =
      findInListing(FuncLog.Listing[*R.BlockNumber], R, LastIndex);
  LastIndex = Index.value_or(LastIndex);
  return Index && LastIndex < B.Instructions.size() ? &B.Instructions[LastIndex]
                                                    : nullptr;
}

std::vector<VerifierLog::IndexedReport>
VerifierLog::getIndexedReports(StringRef Name) const {
  std::vector<IndexedReport> Result;
  auto It = Functions.find(Name);
  if (It == Functions.end())
    return Result;
  const FunctionLog &FuncLog = It->second;
  struct BlockState {
    ArrayRef<StringRef> ListingLines;
    size_t FirstIndex = 0, Cursor = 0;
    /// The reports so far on the instruction at Cursor.
    std::set<std::pair<StringRef, std::optional<uint32_t>>> ReportKeys;
  };
  std::map<std::optional<uint32_t>, BlockState> Blocks;
  size_t Count = 0;
  for (auto [Number, ListingLines] :
       llvm::zip(FuncLog.BlockNumbers, FuncLog.Listing))
    Blocks[Number] = {ListingLines,
                      std::exchange(Count, Count + ListingLines.size())};

  for (const Report &R : FuncLog.Reports) {
    Result.push_back({R});
    BlockState &B = Blocks[R.BlockNumber];
    // A repeated report is about the next instruction with the same text.
    const bool IsRepeated = B.ReportKeys.contains({R.Message, R.OperandIndex});
    const std::optional<size_t> Index =
        findInListing(B.ListingLines, R, B.Cursor + IsRepeated);
    if (!Index)
      continue;
    if (std::exchange(B.Cursor, *Index) != *Index)
      B.ReportKeys.clear();
    B.ReportKeys.emplace(R.Message, R.OperandIndex);
    Result.back().Index = B.FirstIndex + *Index;
  }
  return Result;
}

/// Returns the first use within \p Slice of the register or block named in \p
/// Text.
static StringRef findFirstUse(const Document &Doc, StringRef Slice,
                              StringRef Text) {
  for (const Token &T : tokenize(Text))
    if (std::optional<NamedToken> NamedTok = parseNamedToken(T))
      if (const Symbol *S =
              Doc.getIndex().findSymbol({NamedTok->Kind, NamedTok->Name, {}})) {
        for (const Occurrence *O : S->Occurrences)
          if (containsSlice(Slice, O->Text) && !O->isDef())
            return O->Text;
        break;
      }
  return {};
}

StringRef ReportLocator::findErrorText(const Report &R, StringRef OperandText) {
  const std::vector<Block> &Blocks = Doc.getBody().Blocks;
  if (Blocks.empty())
    return {};
  if (!R.BlockNumber || *R.BlockNumber >= Blocks.size())
    return findFirstUse(
        Doc, mergeSlices(Blocks.front().Text, Blocks.back().Text), OperandText);

  const Block &B = Blocks[*R.BlockNumber];
  if (const Instruction *I = findInstruction(R, B)) {
    if (const Operand *Op =
            R.OperandIndex ? I->getLLVMOperand(*R.OperandIndex) : nullptr)
      return Op->getReg().empty() ? Op->Text : Op->getReg();
    return I->Opcode;
  }
  for (StringRef Line : B.LiveIns)
    if (StringRef UseText = findFirstUse(Doc, Line, OperandText);
        !UseText.empty())
      return UseText;
  return B.Label;
}

LlvmError ReportLocator::locateReport(const Report &R) {
  std::string OperandText = Names.restoreNames(R.getOperandName());
  StringRef ErrorText = findErrorText(R, OperandText);
  LlvmError Error = createErrorAtName(Doc, Names.restoreNames(R.Message));
  Error.Source = LlvmError::Verifier;
  if (!ErrorText.empty())
    Error.Loc = Doc.getRange(ErrorText);
  Error.OperandText = std::move(OperandText);
  Error.Details = Names.restoreNames(R.formatDetails());
  return Error;
}

std::vector<LlvmError> VerifierLog::getErrors(const Document &Doc) const {
  std::vector<LlvmError> Errors;
  auto It = Functions.find(Doc.getName());
  if (It == Functions.end())
    return Errors;
  ReportLocator Locator(Doc, It->second);
  // After "Too few operands", target verifiers still read the missing operands,
  // so drop their reports for that instruction.
  llvm::DenseSet<StringRef> InstrsWithMissingOperands;
  for (const Report &R : It->second.Reports) {
    if (R.OperandIndex || !InstrsWithMissingOperands.contains(R.InstrText))
      Errors.push_back(Locator.locateReport(R));
    if (R.Message == "Too few operands")
      InstrsWithMissingOperands.insert(R.InstrText);
  }
  return Errors;
}

} // namespace mirls
