#include "mirlib/test/compare/FunctionCode.h"
#include "mirlib/source/SourceFile.h"
#include "mirlib/syntax/PrintedMIR.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

CodeMetrics &CodeMetrics::operator+=(const CodeMetrics &Other) {
  InstructionCount += Other.InstructionCount;
  SpillCount += Other.SpillCount;
  ReloadCount += Other.ReloadCount;
  for (auto Member : {&CodeMetrics::CodeBytes, &CodeMetrics::StackBytes})
    this->*Member = this->*Member && Other.*Member
                        ? std::optional(*(this->*Member) + *(Other.*Member))
                        : std::nullopt;
  return *this;
}

namespace {

struct CommentedLine {
  StringRef Code, Comment;

  /// Returns an empty name unless the line is a label.
  StringRef getLabel() const {
    return Code.ends_with(":") ? Code.drop_back().trim().trim('"') : "";
  }
};

} // namespace

/// A comment starts at a \p Marker that follows whitespace, outside a string.
static CommentedLine splitAssemblyComment(StringRef Line, StringRef Marker) {
  bool IsInString = false;
  for (size_t I = 0; I < Line.size(); ++I) {
    if (IsInString && Line[I] == '\\')
      ++I;
    else if (Line[I] == '"')
      IsInString = !IsInString;
    else if (!IsInString && Line[I] == Marker.front() &&
             (I == 0 || isBlank(Line[I - 1])) &&
             Line.substr(I).starts_with(Marker))
      return {Line.take_front(I).rtrim(), Line.substr(I)};
  }
  return {Line.rtrim(), {}};
}

/// Whether \p Label names a constant pool entry or a jump table.
static bool isFunctionDataLabel(StringRef Label) {
  const StringRef Stem = Label.ltrim(".$Ll");
  return (Stem.size() < Label.size() &&
          (Stem.starts_with("CPI") || Stem.starts_with("JTI"))) ||
         llvm::is_contained({"__real", "__xmm", "__ymm", "__zmm"},
                            Label.split('@').first);
}

static bool isSymbolChar(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '.' || C == '$';
}

/// Numbers labels such as `.Ltmp7` and `.LBB3_1` by first appearance.
static std::string canonicalizeAssembly(StringRef Text) {
  llvm::StringMap<size_t> LabelNumbers;
  std::string Result;
  while (!Text.empty()) {
    const StringRef Word = Text.take_while(isSymbolChar);
    const StringRef Stem = Word.rtrim("0123456789_").ltrim(".$Ll");
    if (Word.empty() && isBlank(Text.front())) {
      Result += ' ';
      Text = Text.drop_while(isBlank);
      continue;
    }
    if (Word.empty())
      Result += Text.front();
    else if (StringRef(".$Ll").contains(Word.front()) &&
             llvm::isDigit(Word.back()) &&
             llvm::is_contained({"BB", "CPI", "JTI", "PC", "TB", "tmp", "oh",
                                 "pcrel_hi", "tlsdesc_hi", "func_begin",
                                 "exception", "post_getpc"},
                                Stem))
      Result += ".L" + std::to_string(
                           LabelNumbers.try_emplace(Word, LabelNumbers.size())
                               .first->second);
    else
      Result += Word;
    Text = Text.drop_front(std::max<size_t>(Word.size(), 1));
  }
  return Result;
}

/// Returns the index of the label of the function \p Name, or the size of \p
/// Lines. The target may decorate the name, as in `_f@8`.
static size_t findFunctionLabel(ArrayRef<CommentedLine> Lines, StringRef Name) {
  size_t BestIndex = Lines.size(), BestLength = SIZE_MAX;
  for (const auto &[Index, Line] : llvm::enumerate(Lines)) {
    const StringRef Label = Line.getLabel();
    if (Label.contains(Name) && !isFunctionDataLabel(Label) &&
        Label.size() < BestLength) {
      BestIndex = Index;
      BestLength = Label.size();
    }
  }
  return BestIndex;
}

/// Appends the constant pool entries and jump tables in \p Lines to \p Text.
static void appendFunctionData(ArrayRef<CommentedLine> Lines,
                               std::string &Text) {
  bool IsInData = false;
  for (const CommentedLine &Line : Lines) {
    const StringRef Directive = Line.Code.ltrim().take_until(isBlank);
    if (!Line.getLabel().empty())
      IsInData = isFunctionDataLabel(Line.getLabel());
    else if (llvm::is_contained({".text", ".section", ".globl", ".weak",
                                 ".hidden", ".p2align", ".type"},
                                Directive))
      IsInData = false;
    if (IsInData && !Directive.empty())
      (Text += Line.Code) += '\n';
  }
}

/// \p Lines are those from the `Begin function` comment to `End function`.
static FunctionCode createAssemblyFunction(StringRef Name,
                                           ArrayRef<CommentedLine> Lines) {
  FunctionCode Function{Name.str()};
  ArrayRef<CommentedLine> Header, Body = Lines;
  if (const size_t Index = findFunctionLabel(Lines, Name);
      Index < Lines.size()) {
    Function.Symbol = Lines[Index].getLabel();
    Header = Lines.take_front(Index);
    Body = Lines.drop_front(Index);
  }
  Body = Body.take_until([](const CommentedLine &Line) {
    return Line.getLabel().ltrim(".$L").starts_with("func_end");
  });

  appendFunctionData(Header, Function.Text);
  CodeMetrics &Metrics = Function.Metrics;
  for (const CommentedLine &Line : Body) {
    Metrics.SpillCount +=
        Line.Comment.contains("-byte") && Line.Comment.ends_with(" Spill");
    Metrics.ReloadCount +=
        Line.Comment.contains("-byte") && Line.Comment.ends_with(" Reload");
    const StringRef Code = Line.Code.ltrim();
    if (Code.empty())
      continue;
    (Function.Text += Line.Code) += '\n';
    Metrics.InstructionCount += isBlank(Line.Code.front()) &&
                                !Code.starts_with(".") && !Code.ends_with(":");
  }
  appendFunctionData({Body.end(), Lines.end()}, Function.Text);
  Function.CanonicalText = canonicalizeAssembly(Function.Text);
  return Function;
}

std::vector<FunctionCode> splitAssemblyFunctions(StringRef Assembly) {
  constexpr StringRef BeginComment = " -- Begin function ";
  std::vector<FunctionCode> Functions;
  for (size_t Offset;
       (Offset = Assembly.find(BeginComment)) != StringRef::npos;) {
    // Mach-O's `##` is matched by `#`, which also starts `#APP`.
    StringRef Marker = Assembly.take_front(Offset);
    Marker = Marker.take_back(Marker.ends_with("//") ? 2 : 1);
    Assembly = Assembly.drop_front(Offset + BeginComment.size());
    const StringRef Name = takeLine(Assembly);
    if (Marker.empty())
      continue;
    std::vector<CommentedLine> Lines;
    while (!Assembly.empty() &&
           (Lines.empty() || !Lines.back().Comment.ends_with("End function")))
      Lines.push_back(splitAssemblyComment(takeLine(Assembly), Marker));
    Functions.push_back(createAssemblyFunction(Name, Lines));
  }
  return Functions;
}

/// Returns the numbers of the spill slots in the printed MIR \p Header.
static std::vector<StringRef> findSpillSlotIds(StringRef Header) {
  std::vector<StringRef> Ids;
  for (Header = Header.split("\nstack:").second; !Header.empty();)
    if (const StringRef Entry = takeUnwrappedLine(Header);
        Entry.contains("type: spill-slot"))
      Ids.push_back(Entry.split("id: ").second.take_while(llvm::isDigit));
  return Ids;
}

std::vector<FunctionCode> splitMIRFunctions(StringRef MIR) {
  std::vector<FunctionCode> Functions;
  const SourceFile::Ptr File = SourceFile::parse("output.mir", MIR);
  for (const Section &S : File->getFunctions()) {
    FunctionCode &Function = Functions.emplace_back(S->getName().str());
    const StringRef Header = getPrintedHeader(S->getText());
    const std::vector<StringRef> SpillSlotIds = findSpillSlotIds(Header);
    CodeMetrics &Metrics = Function.Metrics;
    uint64_t StackBytes = 0;
    if (!Header.split("stackSize:")
             .second.ltrim()
             .consumeInteger(10, StackBytes) &&
        StackBytes != 0)
      Function.Text = formatv("stackSize: {0}\n", StackBytes);
    Metrics.StackBytes = StackBytes;
    for (StringRef Body = getPrintedBody(S->getText()); !Body.empty();) {
      const StringRef Line = takeLine(Body).rtrim(), Code = Line.ltrim();
      if (Code.empty() || Code.starts_with(";") || Line == "...")
        continue;
      (Function.Text += Line) += '\n';
      Metrics.InstructionCount +=
          !Code.starts_with("bb.") && !Code.starts_with("successors:") &&
          !isBlockLiveInsLine(Line) && Code != "}" &&
          !Code.starts_with("DBG_") && !Code.contains("CFI_INSTRUCTION");
      auto AccessesSpillSlot = [&](StringRef Access) {
        return llvm::is_contained(
            SpillSlotIds, Code.split(Access).second.take_while(llvm::isDigit));
      };
      Metrics.SpillCount += AccessesSpillSlot(" into %stack.");
      Metrics.ReloadCount += AccessesSpillSlot(" from %stack.");
    }
    Function.CanonicalText = Function.Text;
  }
  return Functions;
}

} // namespace mirls
