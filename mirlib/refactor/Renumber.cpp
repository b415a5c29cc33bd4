#include "mirlib/lit/CheckDirective.h"
#include "mirlib/refactor/CleanUps.h"
#include "mirlib/source/Numbering.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

using NumberMap = llvm::DenseMap<const Symbol *, size_t>;

/// Returns the numbers that change. Uses LLVM's numbering order, so that llc's
/// output is unchanged.
static NumberMap computeNewNumbers(const Document &Function) {
  const Numbering Order(Function);
  NumberMap NewNumberBySymbol;
  for (SymbolKind Kind : {SymbolKind::VirtualRegister, SymbolKind::Block}) {
    size_t NextNumber = 0;
    for (const Symbol *S : Order.getSymbols(Kind)) {
      size_t SourceNumber;
      if (S->Name.getAsInteger(10, SourceNumber))
        continue;
      if (SourceNumber != NextNumber)
        NewNumberBySymbol[S] = NextNumber;
      ++NextNumber;
    }
  }
  return NewNumberBySymbol;
}

/// Whether \p Comment is not a FileCheck directive. Directives refer to LLVM's
/// output, and plain comments refer to the input.
static bool isPlainComment(StringRef Comment) {
  StringRef FirstWord =
      Comment.ltrim("#; \t").take_until([](char C) { return C == ':'; });
  return !llvm::all_of(FirstWord, isPrefixChar) ||
         llvm::none_of(FirstWord, llvm::isUpper) ||
         llvm::is_contained({"FIXME", "NOTE", "Note", "TODO"}, FirstWord);
}

/// Returns the first name in a plain comment of \p Function that is in \p
/// NewNumberBySymbol.
static StringRef findNameInComments(const Document &Function,
                                    const NumberMap &NewNumberBySymbol) {
  for (StringRef Remaining = Function.getText(); !Remaining.empty();) {
    StringRef Line = takeLine(Remaining);
    Line = Line.substr(Line.find_first_of("#;")).ltrim("#;");
    if (Line.empty() || !isPlainComment(Line))
      continue;
    for (const Token &Tok : tokenize(Line))
      if (std::optional<NamedToken> NameParts = parseNamedToken(Tok))
        if (NewNumberBySymbol.contains(Function.getIndex().findSymbol(
                {NameParts->Kind, NameParts->Name, {}})))
          return mergeSlices(Tok.Text, NameParts->Name);
  }
  return {};
}

CleanUpPlan renumberRegistersAndBlocks(const Section &Function) {
  CleanUpPlan Plan;
  const NumberMap NewNumberBySymbol = computeNewNumbers(*Function.Doc);
  if (NewNumberBySymbol.empty())
    return Plan;
  const DocumentIndex &Index = Function->getIndex();
  for (const Occurrence &O : Index.getOccurrences()) {
    auto It = NewNumberBySymbol.find(&Index.getSymbol(O));
    if (It == NewNumberBySymbol.end())
      continue;
    if (!Plan.hasEdits())
      Plan.Loc = Function.getRange(O.Text);
    Plan.Edits.push_back({Function.getRange(O.Text.drop_until(llvm::isDigit)),
                          std::to_string(It->second)});
  }
  Plan.ChangeCount = NewNumberBySymbol.size();
  if (StringRef Name = findNameInComments(*Function.Doc, NewNumberBySymbol);
      !Name.empty()) {
    Plan.Edits.clear();
    Plan.BlockingReason = formatv("the comment on line {0} refers to {1}",
                                  Function.getLineNumber(Name) + 1, Name);
  }
  return Plan;
}

} // namespace mirls
