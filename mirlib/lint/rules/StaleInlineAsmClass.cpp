#include "mirlib/lint/FileContext.h"
#include "mirlib/support/Search.h"

namespace mirls::rules {

namespace {
/// An inline assembly flag operand with its comment, such as `2490378 /*
/// regdef:GPR64common */`.
struct CommentedFlag {
  StringRef Number, Class;
  uint32_t Value;
};
} // namespace

// InlineAsm::Flag stores the register class ID plus one in these bits.
constexpr unsigned ClassShift = 16;
constexpr uint32_t ClassMask = 0x3FFF;

static std::vector<CommentedFlag> findCommentedFlags(const Document &Doc) {
  std::vector<CommentedFlag> Flags;
  if (!containsRareSubstring(Doc.getText(), "INLINEASM"))
    return Flags;
  for (const Instruction &I : Doc.getBody().Instructions) {
    if (!I.Opcode.starts_with("INLINEASM"))
      continue;
    for (const Operand &Op : I.getArguments()) {
      const Token NextTok =
          Lexer(sliceBetween(Op.Text.end(), Doc.getText().end())).next();
      auto [Kind, Class] = NextTok.Text.trim("/* ").split(' ').first.split(':');
      uint32_t Value;
      if (NextTok.is(TokenKind::OperandComment) && Kind.starts_with("reg") &&
          !Class.empty() && !Op.Text.getAsInteger(10, Value) &&
          Value >> ClassShift <= ClassMask)
        Flags.push_back({Op.Text, Class, Value});
    }
  }
  return Flags;
}

/// Returns the class name and the class ID plus one from \p Entry, such as
/// "gpr64=37".
static std::pair<StringRef, uint32_t> parseClassEntry(StringRef Entry) {
  const auto [Name, Digits] = Entry.split('=');
  uint32_t Number = 0;
  return {Name, Digits.getAsInteger(10, Number) ? 0 : Number + 1};
}

static void checkFlagClass(RunContext &C, const Section &Function,
                           const CommentedFlag &Flag, const NameList &Classes) {
  const std::string Key = Flag.Class.lower() + "=";
  const auto CommentClassIt = llvm::lower_bound(Classes, Key);
  if (CommentClassIt == Classes.end() || !CommentClassIt->starts_with(Key))
    return;
  const uint32_t ActualClassId = Flag.Value >> ClassShift;
  const uint32_t ExpectedClassId = parseClassEntry(*CommentClassIt).second;
  if (ActualClassId == ExpectedClassId)
    return;
  const auto ActualClassIt = llvm::find_if(Classes, [&](StringRef Entry) {
    return parseClassEntry(Entry).second == ActualClassId;
  });
  // The fix is not safe: CHECK lines may contain the old value.
  C.reportDiagnostic(Function.getRange(Flag.Number),
                     Flag.Number + " encodes " +
                         (ActualClassIt == Classes.end()
                              ? "no register class"
                              : parseClassEntry(*ActualClassIt).first) +
                         " in " + C.Ctx.LLVM->getName() + ", not " +
                         Flag.Class + " as its comment states")
      .suggestReplacements(
          std::to_string(ExpectedClassId << ClassShift | uint16_t(Flag.Value)));
}

static void checkStaleInlineAsmClass(RunContext &C) {
  const auto Flags =
      C.summarizeDocuments<std::vector<CommentedFlag>>({}, findCommentedFlags);
  if (llvm::all_of(Flags,
                   [](const auto &DocFlags) { return DocFlags->empty(); }))
    return;
  const auto Classes = C.getNames(NameKind::RegisterClassNumber);
  for (auto [Function, FunctionFlags] :
       llvm::zip_equal(C.File.getSections(), Flags))
    for (const CommentedFlag &Flag : *FunctionFlags)
      checkFlagClass(C, Function, Flag, *Classes);
}

extern const Rule StaleInlineAsmClass = {
    .Name = "stale-inline-asm-class",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary =
        "An inline assembly flag does not encode the register class that its "
        "comment names, because LLVM has renumbered its classes.",
    .Details =
        "The fix is not safe, since CHECK lines may hold the old number.",
    .Example = "INLINEASM &\"\", 0 /* attdialect */, 10 /* regdef:GPR64 */, "
               "def %0:gpr64\n",
    .CheckRun = checkStaleInlineAsmClass};

} // namespace mirls::rules
