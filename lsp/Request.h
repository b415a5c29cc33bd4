#pragma once

#include "lsp/Client.h"
#include "lsp/Settings.h"

namespace mirls::lsp {

/// One version of a document, with the context that a feature needs to process
/// it. It owns its data, so it can be moved to another thread.
struct Snapshot {
  std::string Uri;
  /// Unset for a file that is not open and was read from disk.
  std::optional<int64_t> Version;
  /// Null if the request has no document URI.
  SourceFile::Ptr File;
  AnalysisContext Ctx;
  std::shared_ptr<const Settings> Options;
  const Client *Editor = nullptr;
  /// The functions for which `mirls/toggleLiveness` has switched liveness on.
  std::vector<std::string> LivenessFunctions;

  /// Converts a Position, Range or TextEdit in this version to JSON.
  template <typename T> json::Value toJson(const T &Value) const {
    return Editor->toJson(*File, Value);
  }
  json::Value toLocation(Range Loc) const;
  json::Value toTextEdits(ArrayRef<TextEdit> Edits) const;
  /// Includes the document version if the client supports `documentChanges`.
  json::Value toWorkspaceEdit(ArrayRef<TextEdit> Edits) const;
};

struct Request : Snapshot {
  json::Object Params;
  /// The `position` parameter; defaults to the start of `range`, then to the
  /// start of the file.
  Position Pos;
  /// The `range` parameter; defaults to the whole file.
  Range Selection;
};

/// Returns the document URI in \p Params, or an empty string if there is none.
std::string getDocumentUri(const json::Object &Params);

/// Parses the positions in \p Params, and reads the file from disk if it is not
/// open.
llvm::Expected<Request> readRequest(Snapshot Snap, const json::Object &Params);

} // namespace mirls::lsp
