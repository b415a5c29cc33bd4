// Completion in a function body. The text before the cursor determines the
// candidates.

#include "mirlib/ide/Signature.h"
#include "mirlib/ide/completion/Completer.h"
#include "llvm/ADT/SetVector.h"

namespace mirls {

// The keywords of the MIR grammar. LLVM does not expose a table of them.
constexpr llvm::StringLiteral DefFlags[] = {"dead", "undef", "renamable",
                                            "early-clobber"};
constexpr llvm::StringLiteral RegisterFlags[] = {
    "implicit",  "implicit-def",  "killed", "dead",     "undef",
    "renamable", "early-clobber", "def",    "internal", "debug-use"};
constexpr llvm::StringLiteral ParenthesizedOperandKeywords[] = {
    "intpred",       "floatpred",    "intrinsic",    "target-flags",
    "shufflemask",   "blockaddress", "target-index", "liveout",
    "dbg-instr-ref", "CustomRegMask"};
constexpr llvm::StringLiteral InstrAttributes[] = {
    "debug-location",    "debug-instr-number", "pre-instr-symbol",
    "post-instr-symbol", "heap-alloc-marker",  "pcsections",
    "cfi-type"};
constexpr llvm::StringLiteral MemOperandKeywords[] = {
    "load",      "store",           "from",      "into",      "on",
    "align",     "basealign",       "addrspace", "volatile",  "non-temporal",
    "invariant", "dereferenceable", "unordered", "monotonic", "acquire",
    "release",   "acq_rel",         "seq_cst",   "syncscope", "unknown-size"};
constexpr llvm::StringLiteral PseudoSourceValues[] = {
    "stack", "constant-pool", "jump-table",
    "got",   "call-entry",    "unknown-address"};
constexpr llvm::StringLiteral CFIOperations[] = {"def_cfa_offset",
                                                 "offset",
                                                 "def_cfa",
                                                 "def_cfa_register",
                                                 "adjust_cfa_offset",
                                                 "rel_offset",
                                                 "restore",
                                                 "same_value",
                                                 "undefined",
                                                 "register",
                                                 "remember_state",
                                                 "restore_state",
                                                 "escape",
                                                 "window_save",
                                                 "negate_ra_sign_state",
                                                 "negate_ra_sign_state_with_pc",
                                                 "llvm_def_aspace_cfa"};
constexpr llvm::StringLiteral FloatTypes[] = {
    "float", "double", "half", "bfloat", "fp128", "x86_fp80", "ppc_fp128"};
constexpr llvm::StringLiteral IntegerTypes[] = {"i32", "i64", "i1",
                                                "i8",  "i16", "i128"};
constexpr llvm::StringLiteral BlockAttributes[] = {
    "align",
    "landing-pad",
    "ehfunclet-entry",
    "call-frame-size",
    "machine-block-address-taken",
    "ir-block-address-taken",
    "inlineasm-br-indirect-target"};
constexpr llvm::StringLiteral CommonTypes[] = {"s32",
                                               "s64",
                                               "p0",
                                               "s1",
                                               "s8",
                                               "s16",
                                               "s128",
                                               "<2 x s32>",
                                               "<4 x s32>",
                                               "<2 x s64>",
                                               "<4 x s16>",
                                               "<8 x s16>",
                                               "<8 x s8>",
                                               "<16 x s8>",
                                               "<2 x p0>",
                                               "<vscale x 2 x s32>",
                                               "<vscale x 4 x s32>",
                                               "<vscale x 2 x s64>"};

/// Returns whether the cursor's line is part of the `body:` block scalar. A
/// blank line counts if it is sufficiently indented.
static bool isInBody(const Completer &C) {
  const std::vector<YamlNode> &Entries = C.Sec->getYaml().Children;
  auto NextIt = llvm::partition_point(Entries, [&](const YamlNode &Entry) {
    return Entry.Text.begin() <= C.getCursor();
  });
  if (NextIt == Entries.begin() || std::prev(NextIt)->Key != "body")
    return false;
  const Position KeyPos = C.Sec.getPosition(std::prev(NextIt)->Key.begin());
  return C.Sec.getPosition(C.getCursor()).Line > KeyPos.Line &&
         C.getTextBefore().take_while(isBlank).size() > KeyPos.Column;
}

static void addTypeCandidates(Completer &C) {
  llvm::SetVector<StringRef> Types;
  for (const Operand &Op : C.Sec->getBody().Operands)
    if (!Op.getType().empty() && !containsCursor(Op.Text, C.getCursor()))
      Types.insert(Op.getType());
  Types.insert_range(CommonTypes);
  C.addCandidates(CompletionItem::Type, Types);
}

/// Completes the parenthesized argument of the keyword \p Name. Returns false
/// if \p Name has no argument candidates.
static bool completeArgument(Completer &C, StringRef Name) {
  const TargetTables &Tables = C.Target.getTables();
  if (Name == "intpred") {
    C.addCandidates(CompletionItem::Value, Tables.IntegerPredicates);
  } else if (Name == "floatpred") {
    C.addCandidates(CompletionItem::Value, Tables.FloatPredicates);
  } else if (Name == "target-flags") {
    C.addCandidates(CompletionItem::Value, Tables.OperandFlags);
  } else if (Name == "intrinsic") {
    std::string Label;
    for (const std::string &Intrinsic : C.Target.getNames(NameKind::Intrinsic))
      C.addCandidate(CompletionItem::Value, Label.assign("@").append(Intrinsic),
                     "", Intrinsic.size());
  } else {
    return false;
  }
  return true;
}

static OperandContext computeOperandContext(const Completer &C) {
  OperandContext OpCtx{findInstructionAtCursor(*C.Sec.Doc, C.getCursor())};
  if (!OpCtx.Instr)
    return {.IsDef = true};
  OpCtx.IsDef = OpCtx.Instr->Opcode.empty()
                    ? !C.getTextBefore().contains('=')
                    : C.getWord().begin() <= OpCtx.Instr->Opcode.begin();
  OpCtx.Opcode = C.Target.findOpcode(OpCtx.Instr->Opcode);
  if (!OpCtx.Opcode)
    return OpCtx;
  const std::optional<uint32_t> OpIdx =
      findOperandNumberAt(*OpCtx.Instr, *OpCtx.Opcode, C.getCursor());
  if (OpIdx && *OpIdx < OpCtx.Opcode->Operands.size())
    OpCtx.OperandDesc = &OpCtx.Opcode->Operands[*OpIdx];
  return OpCtx;
}

/// Adds the registers and symbols that match the sigil of the current word, or
/// all that are valid for \p OpCtx if the word is empty.
static void addNameCandidates(Completer &C, const OperandContext &OpCtx) {
  using enum SymbolKind;
  const auto Kind =
      OpCtx.OperandDesc ? OpCtx.OperandDesc->Kind : OperandDescription::Unknown;
  const bool MayBeRegister = Kind == OperandDescription::Register ||
                             Kind == OperandDescription::Unknown;
  const bool IsGeneric = OpCtx.OperandDesc && OpCtx.OperandDesc->TypeIndex;
  const bool IsWordEmpty = C.getWord().empty();
  if (C.getWord().starts_with("$") ||
      (IsWordEmpty && MayBeRegister && !IsGeneric))
    addPhysicalRegisterCandidates(C, OpCtx);
  if (C.getWord().starts_with("@"))
    addSymbolCandidates(C, {Global});
  if (!IsWordEmpty && !C.getWord().starts_with("%"))
    return;
  if (MayBeRegister)
    addVirtualRegisterCandidates(C, OpCtx);
  const bool FollowsFlag =
      parseRegisterFlag(C.getTextBefore().rtrim().rsplit(' ').second);
  // Assume that an immediate operand is a number unless the word starts with
  // `%`.
  if (OpCtx.IsDef || IsGeneric || FollowsFlag ||
      (IsWordEmpty && Kind == OperandDescription::Immediate &&
       !OpCtx.Opcode->hasProperty("isBranch")))
    return;
  // A frame index can replace a base register if the opcode also has an offset
  // operand.
  auto IsImmediate = [](const OperandDescription &OtherOp) {
    return OtherOp.Kind != OperandDescription::Register;
  };
  if (Kind != OperandDescription::Target &&
      (!OpCtx.OperandDesc || llvm::any_of(OpCtx.Opcode->Operands, IsImmediate)))
    addSymbolCandidates(C, {StackSlot, FixedStackSlot});
  if (Kind != OperandDescription::Register)
    addSymbolCandidates(C, {Block, Constant, JumpTable});
  if (Kind != OperandDescription::Register && C.getWord().starts_with("%su"))
    addSubRegisterIndexCandidates(C, "", "%subreg.");
}

static void addOperandKeywordCandidates(Completer &C,
                                        const OperandContext &OpCtx) {
  const bool StartsOperand =
      C.getTextBefore().rtrim().ends_with(",") ||
      C.getTextBefore().rtrim().end() == OpCtx.Instr->Opcode.end();
  if (StartsOperand && OpCtx.Opcode && !OpCtx.OperandDesc)
    for (const std::string &ImplicitOperand :
         formatImplicitOperands(*OpCtx.Opcode))
      if (!OpCtx.Instr->Text.contains(ImplicitOperand))
        C.addCandidate(CompletionItem::Keyword, ImplicitOperand,
                       "required implicit operand");
  if (OpCtx.Opcode && OpCtx.Opcode->hasProperty("isCall") && !OpCtx.OperandDesc)
    for (const MaskDescription &Mask : C.Target.getTables().Masks)
      C.addCandidate(CompletionItem::Value, Mask.Name, "register mask", 1);
  // Generic opcodes declare no operand type for predicates and intrinsic IDs.
  const bool IsUndeclared =
      OpCtx.Instr->isGeneric() && OpCtx.OperandDesc &&
      OpCtx.OperandDesc->Kind == OperandDescription::Unknown;
  if (StartsOperand && (IsUndeclared || !C.getWord().empty()))
    for (StringRef Name : ParenthesizedOperandKeywords)
      if (CompletionItem *Item = C.addCandidate(CompletionItem::Keyword, Name))
        Item->Snippet = Name.str() + "($1)";
  if (C.getWord().empty())
    return;
  C.addCandidates(CompletionItem::Keyword, RegisterFlags);
  if (StartsOperand)
    C.addCandidates(CompletionItem::Keyword, InstrAttributes);
}

static void completeMemoryOperand(Completer &C, StringRef Keyword) {
  using enum SymbolKind;
  if (C.getWord().starts_with("@") ||
      llvm::is_contained({"from", "into", "on"},
                         C.getTextBefore().rtrim().rsplit(' ').second)) {
    addSymbolCandidates(C, {IRValue, StackSlot, FixedStackSlot, Global});
    return C.addCandidates(CompletionItem::Keyword, PseudoSourceValues);
  }
  if (Keyword == "load" || Keyword == "store")
    return addTypeCandidates(C);
  C.addCandidates(CompletionItem::Keyword, MemOperandKeywords);
  for (const std::string &Flag : C.Target.getTables().MemoryFlags)
    C.addCandidate(CompletionItem::Keyword, '"' + Flag + '"');
}

/// Completes the operands of opcodes that have special operand syntax. Returns
/// false for other opcodes.
static bool completeSpecialOperand(Completer &C, StringRef Opcode) {
  const bool IsFirstWord = C.getTextBefore().rtrim().end() == Opcode.end();
  if (Opcode == "CFI_INSTRUCTION" && !IsFirstWord)
    addPhysicalRegisterCandidates(C, {});
  else if (Opcode == "CFI_INSTRUCTION")
    C.addCandidates(CompletionItem::Keyword, CFIOperations);
  else if (Opcode == "G_CONSTANT" && IsFirstWord)
    C.addCandidates(CompletionItem::Type, IntegerTypes);
  else if (Opcode == "G_FCONSTANT" && IsFirstWord)
    C.addCandidates(CompletionItem::Type, FloatTypes);
  else
    return false;
  return true;
}

static void completeOpcode(Completer &C) {
  addOpcodeCandidates(C);
  if (C.getWord().empty())
    return;
  C.addCandidates(CompletionItem::Keyword, getInstructionFlags());
  if (!C.getTextBefore().contains('='))
    C.addCandidates(CompletionItem::Keyword, DefFlags);
  if (C.getTextBefore().trim().empty())
    C.addCandidates(CompletionItem::Keyword,
                    std::array{"liveins:", "successors:"});
}

/// Returns the token before the innermost unclosed parenthesis in \p Tokens, or
/// std::nullopt if all are closed.
static std::optional<Token> findTokenBeforeOpenParen(ArrayRef<Token> Tokens) {
  SmallVector<Token, 4> ParenStack;
  for (auto [Idx, T] : llvm::enumerate(Tokens))
    if (T.is(TokenKind::LeftParen))
      ParenStack.push_back(Idx ? Tokens[Idx - 1] : Token());
    else if (T.is(TokenKind::RightParen) && !ParenStack.empty())
      ParenStack.pop_back();
  return ParenStack.empty() ? std::nullopt : std::optional(ParenStack.back());
}

static void completeInstruction(Completer &C, ArrayRef<Token> PrecedingTokens) {
  const std::optional<Token> TokenBeforeParen =
      findTokenBeforeOpenParen(PrecedingTokens);
  if (llvm::any_of(PrecedingTokens, [](const Token &T) {
        return T.is(TokenKind::ColonColon);
      })) {
    if (TokenBeforeParen)
      completeMemoryOperand(C, TokenBeforeParen->Text);
    return;
  }
  const bool HasSigil = C.getWord().find_first_of("%$@") == 0;
  if (TokenBeforeParen && completeArgument(C, TokenBeforeParen->Text))
    return;
  if (TokenBeforeParen && !HasSigil) {
    if (C.getTextBefore().ends_with("(") &&
        !llvm::is_contained(ParenthesizedOperandKeywords,
                            TokenBeforeParen->Text))
      addTypeCandidates(C);
    return;
  }

  const SmallVector<Token, 16> WordTokens = tokenize(C.getWord());
  if (WordTokens.size() > 1 && WordTokens[0].is(TokenKind::VirtualRegister) &&
      WordTokens[1].is(TokenKind::Dot) &&
      parseNamedToken(WordTokens[0])->Name != "subreg") {
    C.dropWordPrefix(WordTokens[0].Text.size() + 1);
    return addSubRegisterIndexCandidates(C, WordTokens[0].Text);
  }
  const OperandContext OpCtx = computeOperandContext(C);
  if (C.getTextBefore().ends_with(":"))
    return addClassCandidates(C, OpCtx);
  if (!HasSigil && (OpCtx.IsDef || OpCtx.Instr->Opcode.empty()))
    return completeOpcode(C);
  if (!OpCtx.IsDef && completeSpecialOperand(C, OpCtx.Instr->Opcode))
    return;
  if (!HasSigil)
    addOperandKeywordCandidates(C, OpCtx);
  addNameCandidates(C, OpCtx);
}

bool completeBody(Completer &C) {
  if (!isInBody(C))
    return false;
  C.extendWordBackward([](char Byte) {
    return isIdentifierChar(Byte) || Byte == '%' || Byte == '@' || Byte == '<';
  });
  const SmallVector<Token, 16> PrecedingTokens = tokenize(C.getTextBefore());
  const Token FirstTok =
      PrecedingTokens.empty() ? Token() : PrecedingTokens.front();
  if (!PrecedingTokens.empty() &&
      PrecedingTokens.back().is(TokenKind::UnclosedComment))
    return true;
  if (FirstTok.is(TokenKind::BlockLabel)) {
    if (findTokenBeforeOpenParen(PrecedingTokens) &&
        C.getWord().starts_with("%"))
      addSymbolCandidates(C, {SymbolKind::IRBlock});
    else if (findTokenBeforeOpenParen(PrecedingTokens))
      C.addCandidates(CompletionItem::Keyword, BlockAttributes);
  } else if (FirstTok.Text == "successors") {
    if (!findTokenBeforeOpenParen(PrecedingTokens) &&
        !C.getTextBefore().ends_with(":"))
      addSymbolCandidates(C, {SymbolKind::Block});
  } else if (FirstTok.Text == "liveins") {
    if (!C.getTextBefore().ends_with(":"))
      addPhysicalRegisterCandidates(C, {});
  } else if (!C.getWord().starts_with("bb.")) {
    completeInstruction(C, PrecedingTokens);
  }
  return true;
}

} // namespace mirls
