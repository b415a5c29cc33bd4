#include "lsp/Client.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::lsp {

const json::Value *lookUpPath(const json::Object &Root, StringRef Path) {
  auto [Key, RemainingPath] = Path.split('.');
  const json::Value *Value = Root.get(Key);
  if (!Value || RemainingPath.empty())
    return Value;
  return Value->getAsObject() ? lookUpPath(*Value->getAsObject(), RemainingPath)
                              : nullptr;
}

json::Value toJsonString(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

std::string convertUriToPath(StringRef Uri) {
  llvm::Expected<llvm::lsp::URIForFile> FileUri =
      llvm::lsp::URIForFile::fromURI(Uri);
  if (FileUri)
    return FileUri->scheme() == "file" ? FileUri->file().str() : "";
  llvm::consumeError(FileUri.takeError());
  return "";
}

std::string convertPathToUri(StringRef AbsolutePath) {
  llvm::Expected<llvm::lsp::URIForFile> FileUri =
      llvm::lsp::URIForFile::fromFile(AbsolutePath);
  if (FileUri)
    return FileUri->uri().str();
  llvm::consumeError(FileUri.takeError());
  return "";
}

Client::Client(const json::Object &InitializeParams) {
  if (const json::Object *CapabilitiesJson =
          InitializeParams.getObject("capabilities"))
    Capabilities = *CapabilitiesJson;
  if (hasCapabilityItem("general.positionEncodings", "utf-8"))
    Unit = ColumnUnit::Byte;
}

bool Client::hasCapability(StringRef Path) const {
  const json::Value *Value = getCapability(Path);
  return Value && (Value->getAsObject() || Value->getAsBoolean() == true);
}

bool Client::hasCapabilityItem(StringRef Path, const json::Value &Item) const {
  const json::Value *Value = getCapability(Path);
  return Value && Value->getAsArray() &&
         llvm::is_contained(*Value->getAsArray(), Item);
}

std::optional<Position> Client::parsePosition(const SourceFile &File,
                                              const json::Value *Json) const {
  const json::Object *Object = Json ? Json->getAsObject() : nullptr;
  if (!Object)
    return std::nullopt;
  int64_t Line = Object->getInteger("line").value_or(-1);
  int64_t Column = Object->getInteger("character").value_or(-1);
  if (Line < 0 || Column < 0)
    return std::nullopt;
  if (Line > File.getEndPosition().Line)
    return File.getEndPosition();
  return Position{uint32_t(Line),
                  convertToByteColumn(File.getLine(Line),
                                      std::min<int64_t>(Column, UINT32_MAX),
                                      Unit)};
}

std::optional<Range> Client::parseRange(const SourceFile &File,
                                        const json::Value *Json) const {
  const json::Object *Object = Json ? Json->getAsObject() : nullptr;
  if (!Object)
    return std::nullopt;
  std::optional<Position> Begin = parsePosition(File, Object->get("start"));
  std::optional<Position> End = parsePosition(File, Object->get("end"));
  if (!Begin || !End)
    return std::nullopt;
  return Range{std::min(*Begin, *End), std::max(*Begin, *End)};
}

json::Value Client::toJson(const SourceFile &File, Position Loc) const {
  return json::Object{
      {"line", Loc.Line},
      {"character",
       convertFromByteColumn(File.getLine(Loc.Line), Loc.Column, Unit)}};
}

json::Value Client::toJson(const SourceFile &File, Range Loc) const {
  return json::Object{{"start", toJson(File, Loc.Begin)},
                      {"end", toJson(File, Loc.End)}};
}

json::Value Client::toJson(const SourceFile &File, const TextEdit &Edit) const {
  return json::Object{{"range", toJson(File, Edit.Loc)},
                      {"newText", toJsonString(Edit.NewText)}};
}

json::Value Client::toJson(const Markup &Content, StringRef FormatsPath) const {
  // The client lists its preferred format first.
  if (hasCapabilityItem(FormatsPath, "markdown") &&
      getCapability(FormatsPath)->getAsArray()->front() != "plaintext")
    return json::Object{{"kind", "markdown"},
                        {"value", toJsonString(Content.renderMarkdown())}};
  return json::Object{{"kind", "plaintext"},
                      {"value", toJsonString(Content.renderPlainText())}};
}

} // namespace mirls::lsp
