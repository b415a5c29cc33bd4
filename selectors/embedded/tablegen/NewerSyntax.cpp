#include "selectors/embedded/tablegen/NewerSyntax.h"
#include "mirlib/support/Text.h"
#include "mirlib/syntax/TableGenOutline.h"
#include "llvm/Config/llvm-config.h"

namespace mirls {

/// Removes the parenthesized arguments of an operator from \p Remaining. Splits
/// them at each top-level comma and colon.
static std::vector<std::string> takeOperatorArguments(StringRef &Remaining) {
  std::vector<std::string> Arguments;
  const char *Begin = nullptr;
  unsigned Depth = 0;
  do {
    const StringRef Token = takeTableGenToken(Remaining);
    if (Token.empty() || (!Begin && Token != "("))
      return {};
    if (Token.size() > 1)
      continue;
    Depth += StringRef("([{<").contains(Token);
    Depth -= StringRef(")]}>").contains(Token);
    if (!Begin) {
      Begin = Token.end();
    } else if (!Depth || (Depth == 1 && (Token == "," || Token == ":"))) {
      rewriteNewerTableGenSyntax(Arguments.emplace_back(Begin, Token.begin()));
      Begin = Token.end();
    }
  } while (Depth);
  return Arguments;
}

/// \p Arguments has the key, each case and its value, and the default value.
static std::string convertSwitchToCond(ArrayRef<std::string> Arguments) {
  std::string Text = "!cond(";
  for (size_t I = 1; I + 2 < Arguments.size(); I += 2)
    Text += "!eq(" + Arguments[0] + ", " + Arguments[I] +
            "): " + Arguments[I + 1] + ", ";
  return Text + "true: " + Arguments.back() + ")";
}

/// If \p Token starts newer syntax, removes the rest of it from \p Remaining
/// and returns its replacement.
static std::optional<std::string> takeNewerSyntax(StringRef Token,
                                                  StringRef &Remaining) {
  if (Token == "!sort") {
    if (auto Arguments = takeOperatorArguments(Remaining);
        Arguments.size() == 3)
      return Arguments[1];
  } else if (Token == "!switch") {
    if (auto Arguments = takeOperatorArguments(Remaining);
        Arguments.size() >= 4 && Arguments.size() % 2 == 0)
      return convertSwitchToCond(Arguments);
  } else if (Token == "append" || Token == "prepend") {
    // Losing some of a pattern's `Predicates` only makes it a candidate more
    // often.
    const StringRef Field = takeTableGenToken(Remaining);
    if (takeTableGenToken(Remaining) == "=" &&
        !llvm::is_contained({"AsmString", "Constraints", "Defs", "Uses",
                             "InOperandList", "OutOperandList", "MemberList",
                             "SubRegs", "SubRegIndices", "RegisterClasses"},
                            Field))
      return Field.str() + " =";
  }
  return std::nullopt;
}

TableGenOffsetMap rewriteNewerTableGenSyntax(std::string &Text) {
  if (LLVM_VERSION_MAJOR > 22 ||
      !(Text.contains("!sort") || Text.contains("!switch") ||
        Text.contains("append ") || Text.contains("prepend ")))
    return {};
  TableGenOffsetMap Offsets;
  std::string NewText;
  const char *CopiedEnd = Text.data();
  for (StringRef Remaining = Text, Token;
       !(Token = takeTableGenToken(Remaining)).empty();) {
    StringRef Lookahead = Remaining;
    if (std::optional<std::string> Replacement =
            takeNewerSyntax(Token, Lookahead)) {
      NewText.append(CopiedEnd, Token.begin()).append(*Replacement);
      Remaining = Lookahead;
      CopiedEnd = Remaining.begin();
      Offsets[NewText.size()] = CopiedEnd - Text.data();
    }
  }
  Text = NewText + Text.substr(CopiedEnd - Text.data());
  return Offsets;
}

uint32_t getOriginalOffset(const TableGenOffsetMap &Offsets, uint32_t Offset) {
  auto NextIt = Offsets.upper_bound(Offset);
  if (NextIt != Offsets.begin())
    Offset += std::prev(NextIt)->second - std::prev(NextIt)->first;
  // An offset inside a longer replacement must stay inside the original text.
  return NextIt == Offsets.end() ? Offset : std::min(Offset, NextIt->second);
}

} // namespace mirls
