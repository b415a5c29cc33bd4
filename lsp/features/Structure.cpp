// Semantic tokens, folding, selection ranges and code lenses.

#include "lsp/features/Features.h"
#include "mirlib/ide/CodeLens.h"
#include "mirlib/ide/Folding.h"
#include "mirlib/ide/Selection.h"
#include "mirlib/ide/SemanticTokens.h"

namespace mirls::lsp {

/// LSP's standard name for each SemanticToken::TokenType.
constexpr llvm::StringLiteral TokenTypes[] = {
    "variable", "parameter", "namespace", "enumMember", "variable",
    "method",   "decorator", "function",  "class",      "type",
    "keyword",  "number",    "property",  "macro",      "typeParameter"};
static_assert(std::size(TokenTypes) == SemanticToken::LastType + 1);

namespace {

/// The token types and modifiers that both the client and mirls support.
struct TokenLegend {
  explicit TokenLegend(const Client &Editor);

  std::vector<StringRef> Types, Modifiers;
  /// Maps SemanticToken::TokenType to an index in Types, or to Types.size() if
  /// the client does not support the type.
  std::vector<size_t> TypeIndices;
};

} // namespace

TokenLegend::TokenLegend(const Client &Editor) {
  auto IsSupported = [&](StringRef ListName, StringRef Name) {
    const std::string Path = "textDocument.semanticTokens." + ListName.str();
    return !Editor.getCapability(Path) || Editor.hasCapabilityItem(Path, Name);
  };
  for (StringRef Type : TokenTypes)
    if (IsSupported("tokenTypes", Type) && !llvm::is_contained(Types, Type))
      Types.push_back(Type);
  for (StringRef Type : TokenTypes)
    TypeIndices.push_back(llvm::find(Types, Type) - Types.begin());
  if (IsSupported("tokenModifiers", "definition"))
    Modifiers.emplace_back("definition");
}

static Result handleSemanticTokens(const TokenLegend &Legend,
                                   const Request &R) {
  constexpr size_t NumbersPerToken = 5;
  const std::vector<SemanticToken> Tokens =
      computeSemanticTokens(*R.File, R.Selection);
  json::Array Data;
  Data.reserve(Tokens.size() * NumbersPerToken);
  Position PreviousPos;
  StringRef Line = R.File->getLine(0);
  auto GetWidth = [&](uint32_t StartColumn, uint32_t ByteCount) {
    return convertFromByteColumn(Line.substr(StartColumn), ByteCount,
                                 R.Editor->getColumnUnit());
  };
  for (const SemanticToken &T : Tokens) {
    if (Legend.TypeIndices[T.Kind] == Legend.Types.size())
      continue;
    if (T.Begin.Line != PreviousPos.Line) {
      Line = R.File->getLine(T.Begin.Line);
      PreviousPos.Column = 0;
    }
    for (uint32_t Number :
         {T.Begin.Line - PreviousPos.Line,
          GetWidth(PreviousPos.Column, T.Begin.Column - PreviousPos.Column),
          GetWidth(T.Begin.Column, T.Length),
          uint32_t(Legend.TypeIndices[T.Kind]),
          uint32_t(T.IsDefinition && !Legend.Modifiers.empty())})
      Data.push_back(Number);
    PreviousPos = T.Begin;
  }
  return json::Object{{"data", std::move(Data)}};
}

static Result handleFoldingRange(const Request &R) {
  const json::Value *Limit =
      R.Editor->getCapability("textDocument.foldingRange.rangeLimit");
  const size_t MaxFolds =
      Limit ? Limit->getAsUINT64().value_or(SIZE_MAX) : SIZE_MAX;
  return toJsonArray(computeFoldRanges(*R.File, MaxFolds),
                     [](const FoldRange &Lines) {
                       json::Object Entry{{"startLine", Lines.FirstLine},
                                          {"endLine", Lines.LastLine}};
                       if (Lines.IsComment)
                         Entry["kind"] = "comment";
                       return Entry;
                     });
}

static Result handleSelectionRange(const Request &R) {
  json::Array Chains;
  const json::Array *Positions = R.Params.getArray("positions");
  for (const json::Value &PositionJson :
       Positions ? *Positions : json::Array()) {
    const std::optional<Position> Pos =
        R.Editor->parsePosition(*R.File, &PositionJson);
    if (!Pos)
      return createProtocolError(ErrorCode::InvalidParams,
                                 "malformed position");
    const std::vector<Range> Ranges = computeSelectionRanges(*R.File, *Pos);
    json::Object Chain;
    for (Range EnclosingRange : llvm::reverse(Ranges)) {
      json::Object Node{{"range", R.toJson(EnclosingRange)}};
      if (!Chain.empty())
        Node["parent"] = std::move(Chain);
      Chain = std::move(Node);
    }
    Chains.push_back(std::move(Chain));
  }
  return Chains;
}

static json::Object createLensCommand(const Request &R, const CodeLens &Lens) {
  auto CreateCommand = [](StringRef Title, StringRef Name,
                          json::Array Arguments) {
    return json::Object{{"title", Title},
                        {"command", Name},
                        {"arguments", std::move(Arguments)}};
  };
  if (Lens.Kind == CodeLens::RunTest)
    return CreateCommand("Run test", "mirls.runTest", json::Array{R.Uri});
  json::Array Arguments{R.Uri, R.toJson(Lens.Loc.Begin)};
  if (Lens.Kind == CodeLens::ShowPipeline)
    return CreateCommand("Show pipeline", "mirls.showPipeline",
                         std::move(Arguments));
  const bool IsShown =
      llvm::is_contained(R.LivenessFunctions,
                         R.File->getSectionAt(Lens.Loc.Begin.Line)->getName());
  return CreateCommand(IsShown ? "Hide liveness" : "Show liveness",
                       "mirls.toggleLiveness", std::move(Arguments));
}

static Result handleCodeLens(const Request &R) {
  std::vector<CodeLens> Lenses = computeCodeLenses(*R.File);
  if (!R.Editor->hasCapabilityItem("experimental.mirlsExtraCommands",
                                   "mirls.toggleLiveness"))
    llvm::erase_if(Lenses, [](const CodeLens &Lens) {
      return Lens.Kind == CodeLens::ToggleLiveness;
    });
  return toJsonArray(Lenses, [&](const CodeLens &Lens) {
    return json::Object{{"range", R.toJson(Lens.Loc)},
                        {"command", createLensCommand(R, Lens)}};
  });
}

void registerStructure(Server &S) {
  const TokenLegend Legend(S.getClient());
  S.addCapability(
      "semanticTokensProvider",
      json::Object{
          {"legend", json::Object{{"tokenTypes", Legend.Types},
                                  {"tokenModifiers", Legend.Modifiers}}},
          {"full", true},
          {"range", true}});
  // These requests do not call the backend, but are slow on a large file.
  S.addAsyncHandler("textDocument/semanticTokens/full",
                    std::bind_front(handleSemanticTokens, Legend));
  S.addAsyncHandler("textDocument/semanticTokens/range",
                    std::bind_front(handleSemanticTokens, Legend));
  S.addCapability("foldingRangeProvider");
  S.addAsyncHandler("textDocument/foldingRange", handleFoldingRange);
  S.addCapability("selectionRangeProvider");
  S.addSyncHandler("textDocument/selectionRange", handleSelectionRange);
  // The client implements the lenses' commands, so only a client that declares
  // them gets lenses.
  if (S.getClient().hasCapability("experimental.mirlsCommands")) {
    S.addCapability("codeLensProvider",
                    json::Object{{"resolveProvider", false}});
    S.addAsyncHandler("textDocument/codeLens", handleCodeLens);
  }
}

} // namespace mirls::lsp
