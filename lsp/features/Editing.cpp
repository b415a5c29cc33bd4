// Completion, signature help, inlay hints and formatting while typing.

#include "lsp/features/Features.h"
#include "mirlib/ide/Completion.h"
#include "mirlib/ide/InlayHints.h"
#include "mirlib/ide/LabelIndent.h"
#include "mirlib/ide/Signature.h"

namespace mirls::lsp {

static int getLspCompletionKind(const CompletionItem &Item) {
  using Kind = llvm::lsp::CompletionItemKind;
  // Every client supports these kinds.
  constexpr Kind Kinds[] = {Kind::Function, Kind::Variable,  Kind::Field,
                            Kind::Class,    Kind::Interface, Kind::Reference,
                            Kind::Keyword,  Kind::Property,  Kind::Value,
                            Kind::Snippet};
  static_assert(std::size(Kinds) == CompletionItem::Skeleton + 1);
  return static_cast<int>(Kinds[Item.Kind]);
}

/// Some trigger characters apply only to RUN and CHECK lines. On other lines
/// they end a token, so they must not open the completion list.
static bool shouldIgnoreTrigger(const Request &R) {
  const json::Value *Trigger = lookUpPath(R.Params, "context.triggerCharacter");
  const StringRef LinePrefix =
      R.File->getLine(R.Pos.Line).take_front(R.Pos.Column);
  return Trigger &&
         Trigger->getAsString().value_or("").find_first_of("=,+[") == 0 &&
         LinePrefix.find_first_of("#;") == StringRef::npos;
}

static Result handleCompletion(const Request &R) {
  enum { PlainText = 1, Snippet };
  const CompletionResult List = shouldIgnoreTrigger(R)
                                    ? CompletionResult{{R.Pos, R.Pos}}
                                    : computeCompletions(*R.File, R.Pos, R.Ctx);
  const bool SupportsSnippets = R.Editor->hasCapability(
      "textDocument.completion.completionItem.snippetSupport");
  const json::Value ReplacedRange = R.toJson(List.ReplacementRange);
  json::Array Items;
  for (const CompletionItem &Item : List.Items) {
    const bool IsSnippet = SupportsSnippets && !Item.Snippet.empty();
    const StringRef InsertText =
        Item.InsertText.empty() ? Item.Label : Item.InsertText;
    json::Object Entry{
        {"label", toJsonString(Item.Label)},
        {"kind", getLspCompletionKind(Item)},
        {"filterText", toJsonString(Item.Label)},
        {"sortText", std::to_string(1000 + Items.size())},
        {"insertTextFormat", int(IsSnippet ? Snippet : PlainText)},
        {"textEdit",
         json::Object{
             {"range", ReplacedRange},
             {"newText", toJsonString(IsSnippet ? StringRef(Item.Snippet)
                                                : InsertText)}}}};
    if (!Item.Detail.empty())
      Entry["detail"] = toJsonString(Item.Detail);
    if (!Item.Documentation.empty())
      Entry["documentation"] = toJsonString(Item.Documentation);
    Items.push_back(std::move(Entry));
  }
  // A client that filters the list itself would reduce it to an exact match.
  return json::Object{
      {"isIncomplete", List.IsIncomplete || !List.Items.empty()},
      {"items", std::move(Items)}};
}

static Result handleSignatureHelp(const Request &R) {
  const std::optional<Signature> Sig =
      computeSignatureHelp(*R.File, R.Pos, R.Ctx);
  if (!Sig)
    return nullptr;
  const bool SupportsOffsets =
      R.Editor->hasCapability("textDocument.signatureHelp.signatureInformation."
                              "parameterInformation.labelOffsetSupport");
  // The label is ASCII, so its byte offsets equal its columns.
  auto ConvertParameter = [&](const Signature::Parameter &P) {
    return json::Object{
        {"label",
         SupportsOffsets
             ? json::Value(json::Array{P.Begin, P.End})
             : toJsonString(StringRef(Sig->Label).slice(P.Begin, P.End))},
        {"documentation", P.Documentation}};
  };
  json::Object SignatureJson{
      {"label", Sig->Label},
      {"documentation", toJsonString(Sig->Summary)},
      {"parameters", toJsonArray(Sig->Parameters, ConvertParameter)}};
  // LSP 3.17 cannot express that no parameter is active: an out-of-range index
  // selects the first.
  if (!Sig->ActiveParameter)
    SignatureJson["parameters"] = json::Array();
  return json::Object{{"signatures", json::Array{std::move(SignatureJson)}},
                      {"activeSignature", 0},
                      {"activeParameter", Sig->ActiveParameter.value_or(0)}};
}

static Result handleInlayHint(const Request &R) {
  auto IsEnabled = [&](StringRef Key, bool Default = true) {
    const json::Value *Setting = lookUpPath(R.Options->RawJson, Key);
    return Setting ? Setting->getAsBoolean().value_or(Default) : Default;
  };
  const InlayHintOptions EnabledHints{
      IsEnabled("inlayHints.types"), IsEnabled("inlayHints.operands"),
      IsEnabled("inlayHints.liveness", false), R.LivenessFunctions};
  return toJsonArray(
      computeInlayHints(*R.File, R.Selection, EnabledHints, R.Ctx),
      [&](const InlayHint &Hint) {
        enum { Type = 1, Parameter };
        const bool IsType = Hint.Kind == InlayHint::Type;
        return json::Object{{"position", R.toJson(Hint.Loc)},
                            {"label", toJsonString(Hint.Label)},
                            {"kind", int(IsType ? Type : Parameter)},
                            {"paddingLeft", !IsType}};
      });
}

static Result handleOnTypeFormatting(const Request &R) {
  const std::optional<TextEdit> Edit = alignBlockLabel(*R.File, R.Pos.Line);
  return Edit ? R.toTextEdits(*Edit) : json::Array();
}

void registerEditing(Server &S) {
  S.addCapability("documentOnTypeFormattingProvider",
                  json::Object{{"firstTriggerCharacter", ":"}});
  S.addSyncHandler("textDocument/onTypeFormatting", handleOnTypeFormatting);
  S.addCapability(
      "completionProvider",
      json::Object{{"triggerCharacters",
                    {"%", "$", "@", ".", ":", "(", "=", ",", "+", "["}}});
  S.addAsyncHandler("textDocument/completion", handleCompletion);
  S.addCapability("signatureHelpProvider",
                  json::Object{{"triggerCharacters", {" ", ","}}});
  S.addAsyncHandler("textDocument/signatureHelp", handleSignatureHelp);
  S.addCapability("inlayHintProvider");
  S.addAsyncHandler("textDocument/inlayHint", handleInlayHint);
}

} // namespace mirls::lsp
