// Declarations shared by the completion contexts. Each context is implemented
// in a separate file.
#pragma once

#include "mirlib/ide/Completion.h"
#include "mirlib/ide/NameMatch.h"
#include "mirlib/query/TargetInfo.h"

namespace mirls {

/// Collects the completion candidates at one cursor position and keeps the
/// highest-ranked ones.
class Completer {
public:
  Completer(const SourceFile &File, Position Pos, const AnalysisContext &Ctx);

  /// Sets the current word to the longest sequence of characters that ends at
  /// the cursor and satisfies \p IsWordChar.
  void extendWordBackward(llvm::function_ref<bool(char)> IsWordChar);
  /// Removes the first \p ByteCount bytes from the current word.
  void dropWordPrefix(size_t ByteCount) { Word = Word.drop_front(ByteCount); }
  /// Returns the current word, up to the cursor.
  StringRef getWord() const { return Word; }
  /// These return the text of the line before and after the current word.
  StringRef getTextBefore() const {
    return sliceBetween(Line.begin(), Word.begin());
  }
  StringRef getTextAfter() const {
    return sliceBetween(Word.end(), Line.end());
  }
  const char *getCursor() const { return Word.end(); }

  /// Adds a candidate and returns its item for the caller to complete. Returns
  /// null if \p Label does not match the current word or ranks too low. Equal
  /// matches are ordered by ascending \p Rank, then by insertion order.
  CompletionItem *addCandidate(CompletionItem::ItemKind Kind, StringRef Label,
                               StringRef Detail = "", uint32_t Rank = 0);
  template <typename Labels>
  void addCandidates(CompletionItem::ItemKind Kind, const Labels &LabelList,
                     StringRef Detail = "") {
    for (StringRef Label : LabelList)
      addCandidate(Kind, Label, Detail);
  }
  CompletionResult takeResult();

  const SourceFile &File;
  const AnalysisContext &Ctx;
  const Section &Sec;
  const TargetInfo Target;

private:
  using Score = std::tuple<NameMatchKind, uint32_t, uint32_t>;

  StringRef Line, Word;
  /// Sorted with the lowest-ranked item first, because every new candidate is
  /// compared with that item.
  std::map<Score, CompletionItem, std::greater<>> BestItems;
  uint32_t MatchCount = 0;
};

/// The constraints on the operand at the cursor. Each pointer is null if it is
/// unknown.
struct OperandContext {
  const Instruction *Instr = nullptr;
  const OpcodeDescription *Opcode = nullptr;
  const OperandDescription *OperandDesc = nullptr;
  bool IsDef = false;
};

// Each of these functions returns whether the cursor is in the context that it
// handles.
bool completeSkeleton(Completer &C);
bool completeRunLine(Completer &C);
bool completeComment(Completer &C);
bool completeBody(Completer &C);
bool completeYaml(Completer &C);

// Each of these functions adds the candidates of one kind.
void addOpcodeCandidates(Completer &C);
void addVirtualRegisterCandidates(Completer &C, const OperandContext &OpCtx);
void addPhysicalRegisterCandidates(Completer &C, const OperandContext &OpCtx);
void addClassCandidates(Completer &C, const OperandContext &OpCtx);
/// Adds the sub-register indices of \p Register, or all indices if \p Register
/// is empty. Each label starts with \p Prefix.
void addSubRegisterIndexCandidates(Completer &C, StringRef Register,
                                   StringRef Prefix = "");
/// Adds the symbols of \p Kinds that the current function or the IR module
/// defines.
void addSymbolCandidates(Completer &C, ArrayRef<SymbolKind> Kinds);

/// Sets the signature and the operand snippet of each opcode item in \p Items.
void addOpcodeDetails(const Completer &C, std::vector<CompletionItem> &Items);

/// Returns one more than the highest virtual register number in \p Function, or
/// 0 if there is none.
uint64_t getNextRegisterNumber(const Document &Function);

/// Escapes the characters of \p Text that are special in snippet syntax.
std::string escapeSnippet(StringRef Text);

} // namespace mirls
