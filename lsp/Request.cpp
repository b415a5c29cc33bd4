#include "lsp/Request.h"
#include "llvm/Support/FileSystem.h"

namespace mirls::lsp {

json::Value Snapshot::toLocation(Range Loc) const {
  return json::Object{{"uri", Uri}, {"range", toJson(Loc)}};
}

json::Value Snapshot::toTextEdits(ArrayRef<TextEdit> Edits) const {
  return toJsonArray(Edits, [&](const TextEdit &Edit) { return toJson(Edit); });
}

json::Value Snapshot::toWorkspaceEdit(ArrayRef<TextEdit> Edits) const {
  if (!Editor->hasCapability("workspace.workspaceEdit.documentChanges"))
    return json::Object{{"changes", json::Object{{Uri, toTextEdits(Edits)}}}};
  json::Object Change{
      {"textDocument", json::Object{{"uri", Uri}, {"version", Version}}},
      {"edits", toTextEdits(Edits)}};
  return json::Object{{"documentChanges", json::Array{std::move(Change)}}};
}

std::string getDocumentUri(const json::Object &Params) {
  const json::Value *Uri = lookUpPath(Params, "textDocument.uri");
  // A resolve request has the URI in the `data` field of the item.
  if (!Uri)
    Uri = lookUpPath(Params, "data.textDocument.uri");
  return Uri ? Uri->getAsString().value_or("").str() : "";
}

llvm::Expected<Request> readRequest(Snapshot Snap, const json::Object &Params) {
  Request R{std::move(Snap), Params};
  if (R.Uri.empty())
    return R;
  if (!R.File) {
    const std::string Path = convertUriToPath(R.Uri);
    if (!llvm::sys::fs::is_regular_file(Path))
      return llvm::createStringError(R.Uri +
                                     " is neither open nor a regular file");
    if (llvm::Error Err = SourceFile::read(Path).moveInto(R.File))
      return Err;
  }
  std::optional<Position> Pos =
      R.Editor->parsePosition(*R.File, Params.get("position"));
  std::optional<Range> Selection =
      R.Editor->parseRange(*R.File, Params.get("range"));
  if ((Params.get("position") && !Pos) || (Params.get("range") && !Selection))
    return createProtocolError(ErrorCode::InvalidParams, "malformed position");
  R.Selection = Selection.value_or(Range{{}, R.File->getEndPosition()});
  R.Pos = Pos.value_or(R.Selection.Begin);
  return R;
}

} // namespace mirls::lsp
