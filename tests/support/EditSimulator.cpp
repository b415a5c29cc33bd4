#include "tests/support/EditSimulator.h"
#include "mirlib/support/Columns.h"
#include "mirlib/support/Diff.h"
#include "tests/support/Process.h"

namespace mirls::test {

EditSimulator::EditSimulator(uint32_t Seed, StringRef Text)
    : Rng(Seed), File(SourceFile::parse("test.mir", Text)) {
  Json Capabilities = LspClient::getFullCapabilities();
  Capabilities.erase("general");
  Capabilities["experimental"]["mirlsCommands"] = true;
  Client.initialize({{"capabilities", Capabilities}});
  Version = Client.openDocument(Text);
}

Position EditSimulator::getRandomPosition() {
  const uint32_t Line = Rng() % (File->getEndPosition().Line + 1);
  StringRef Text = File->getLine(Line);
  return {Line, convertToByteColumn(Text, Rng() % (Text.size() + 1),
                                    ColumnUnit::CodePoint)};
}

Position EditSimulator::convertToUtf16(Position P) const {
  return {P.Line, convertFromByteColumn(File->getLine(P.Line), P.Column,
                                        ColumnUnit::Utf16)};
}

void EditSimulator::sendRandomRequest(Position EditPos) {
  constexpr const char *Methods[] = {"textDocument/hover",
                                     "textDocument/completion",
                                     "textDocument/signatureHelp",
                                     "textDocument/definition",
                                     "textDocument/references",
                                     "textDocument/documentHighlight",
                                     "textDocument/documentSymbol",
                                     "textDocument/rename",
                                     "textDocument/prepareRename",
                                     "textDocument/codeAction",
                                     "textDocument/inlayHint",
                                     "textDocument/semanticTokens/full",
                                     "textDocument/foldingRange",
                                     "textDocument/selectionRange",
                                     "textDocument/codeLens",
                                     "mirls/expansion",
                                     "mirls/controlFlow",
                                     "mirls/status",
                                     "mirls/xref"};
  const Position Pos =
      convertToUtf16(Rng() % 2 ? EditPos : getRandomPosition());
  PendingRequestIds.push_back(
      Client.startRequest(Methods[Rng() % std::size(Methods)],
                          {{"textDocument", {{"uri", TestUri}}},
                           {"position", toJson(Pos)},
                           {"positions", {toJson(Pos)}},
                           {"range", toJson(Range{Pos, Pos})},
                           {"newName", "%new"},
                           {"context", {{"diagnostics", Json::array()}}}}));
  ++NumRequests;
  if (Rng() % 3 == 0)
    Client.sendNotification(
        "$/cancelRequest",
        {{"id", PendingRequestIds[Rng() % PendingRequestIds.size()]}});
}

void EditSimulator::applyEdit(const TextEdit &Edit) {
  Version = Client.editDocument(
      {{convertToUtf16(Edit.Loc.Begin), convertToUtf16(Edit.Loc.End)},
       Edit.NewText});
  File = SourceFile::parse("test.mir", applyEdits(File->getText(), {Edit}));
  ++NumEdits;
  sendRandomRequest(Edit.Loc.Begin);
}

void EditSimulator::typeText(StringRef Text) {
  while (!Text.empty()) {
    StringRef Character =
        Text.take_front(convertToByteColumn(Text, 1, ColumnUnit::CodePoint));
    applyEdit(
        {{File->getEndPosition(), File->getEndPosition()}, Character.str()});
    Text = Text.drop_front(Character.size());
  }
}

void EditSimulator::applyRandomEdits(unsigned Count) {
  constexpr const char *Insertions[] = {
      "",   "",  "\n", " ", "é",    "😀",      "%",   "%9", "$",
      ":",  ",", "(",  "{", "}",    "\"",      "'",   "#",  ";",
      "/*", "7", "\t", "@", "\r\n", "\n---\n", "...", "bb."};
  for (; Count; --Count) {
    const Position Begin = getRandomPosition();
    Position End = {Begin.Line + (Rng() % 8 == 0),
                    Begin.Column + uint32_t(Rng() % 4)};
    End = std::min(End, File->getEndPosition());
    End.Column = convertToByteColumn(File->getLine(End.Line), End.Column,
                                     ColumnUnit::CodePoint);
    applyEdit({{Begin, std::max(Begin, End)},
               Insertions[Rng() % std::size(Insertions)]});
  }
}

std::string EditSimulator::checkResponses() {
  constexpr int InternalError = -32603, MethodNotFound = -32601;
  for (int Id : std::exchange(PendingRequestIds, {})) {
    const Json Response = Client.waitForResponse(Id);
    const int Code = Response.value("/error/code"_json_pointer, 0);
    if (Code == InternalError || Code == MethodNotFound)
      return "a request failed: " + Response.dump();
  }
  for (const Json &Message : Client.getPendingMessages())
    if (!Message.contains("method"))
      return "duplicate response: " + Message.dump();
  return "";
}

/// Returns the line, rule and message of each diagnostic. Omits columns, which
/// the command line counts in a different unit.
static Json normalizeDiagnostics(const Json &Diagnostics) {
  Json Result = Json::array();
  for (const Json &Diag : Diagnostics)
    Result.push_back(Diag.contains("range")
                         ? Json{Diag["range"]["start"]["line"].get<int>() + 1,
                                Diag["code"], Diag["message"]}
                         : Json{Diag["line"], Diag["rule"], Diag["message"]});
  return Result;
}

std::string EditSimulator::checkConsistency() {
  const std::string Text = File->getText();
  const Json IncrementalDiags = Client.waitForDiagnostics(Version);
  if (std::string ErrorMessage = checkResponses(); !ErrorMessage.empty())
    return ErrorMessage;

  const char *FreshUri = "file:///fresh/test.mir";
  const Json FreshDiags =
      Client.waitForDiagnostics(Client.openDocument(Text, FreshUri), FreshUri);
  std::string ErrorMessage;
  if (IncrementalDiags != FreshDiags)
    ErrorMessage =
        "diagnostics differ between the edited and the reopened document: " +
        Json::diff(IncrementalDiags, FreshDiags).dump();
  for (const char *Method :
       {"textDocument/documentSymbol", "textDocument/semanticTokens/full"})
    if (Client.sendRequestAt(Method, {}) !=
        Client.sendRequestAt(Method, {}, Json::object(), FreshUri))
      ErrorMessage = std::string(Method) +
                     " differs between the edited and the reopened document";
  Client.sendNotification("textDocument/didClose",
                          {{"textDocument", {{"uri", FreshUri}}}});

  const ProcessResult LintResult =
      runMirls({"lint", "--format=json", "-"}, Text);
  if (LintResult.ExitCode < 0 || LintResult.ExitCode > 1)
    ErrorMessage = "lint failed: " + LintResult.Stderr;
  else if (normalizeDiagnostics(Json::parse(LintResult.Stdout)) !=
           normalizeDiagnostics(FreshDiags))
    ErrorMessage =
        "diagnostics differ between mirls lint and the server: " +
        Json::diff(normalizeDiagnostics(Json::parse(LintResult.Stdout)),
                   normalizeDiagnostics(FreshDiags))
            .dump();
  return ErrorMessage.empty() ? "" : ErrorMessage + "\ndocument text:\n" + Text;
}

} // namespace mirls::test
