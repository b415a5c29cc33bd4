// The client's capabilities, and conversions between mirlib's types and JSON in
// the negotiated encoding and format.
#pragma once

#include "lsp/Connection.h"
#include "mirlib/source/SourceFile.h"
#include "mirlib/support/Columns.h"
#include "mirlib/support/Markup.h"

namespace mirls::lsp {

/// Returns the value at the dot-separated \p Path in \p Root, or null.
const json::Value *lookUpPath(const json::Object &Root, StringRef Path);

/// Converts \p Bytes to a JSON string, replacing invalid UTF-8. Use it for all
/// text from a file: json::Value asserts on invalid UTF-8, and does not copy a
/// StringRef.
json::Value toJsonString(StringRef Bytes);

/// Returns a JSON array of the results of \p Convert for each of \p Elements.
template <typename Items, typename Function>
json::Array toJsonArray(const Items &Elements, Function Convert) {
  json::Array JsonArray;
  for (const auto &Item : Elements)
    JsonArray.push_back(Convert(Item));
  return JsonArray;
}

/// Returns an empty string unless \p Uri has the scheme `file`.
std::string convertUriToPath(StringRef Uri);
std::string convertPathToUri(StringRef AbsolutePath);

/// Immutable after `initialize`, so any thread may read it afterwards.
class Client {
public:
  Client() = default;
  explicit Client(const json::Object &InitializeParams);

  /// Returns the value at the dot-separated \p Path in ClientCapabilities, or
  /// null.
  const json::Value *getCapability(StringRef Path) const {
    return lookUpPath(Capabilities, Path);
  }
  bool hasCapability(StringRef Path) const;
  /// Returns true if the array at \p Path contains \p Item.
  bool hasCapabilityItem(StringRef Path, const json::Value &Item) const;
  ColumnUnit getColumnUnit() const { return Unit; }

  std::optional<Position> parsePosition(const SourceFile &File,
                                        const json::Value *Json) const;
  std::optional<Range> parseRange(const SourceFile &File,
                                  const json::Value *Json) const;

  json::Value toJson(const SourceFile &File, Position Loc) const;
  json::Value toJson(const SourceFile &File, Range Loc) const;
  json::Value toJson(const SourceFile &File, const TextEdit &Edit) const;
  /// Returns a MarkupContent in a format that the capability at \p FormatsPath
  /// lists.
  json::Value toJson(const Markup &Content, StringRef FormatsPath) const;

private:
  json::Object Capabilities;
  ColumnUnit Unit = ColumnUnit::Utf16;
};

} // namespace mirls::lsp
