// The open documents, with the settings and the backend that are used to
// analyze them. A change to any of these recomputes the diagnostics.
#pragma once

#include "lsp/Publisher.h"
#include "lsp/RebuildWatcher.h"
#include "lsp/RunServer.h"

namespace mirls::lsp {

/// Call methods only on the reader thread, unless they are documented as
/// thread-safe.
class OpenDocuments {
public:
  /// \p Editor and \p ClientCaps must outlive this object.
  OpenDocuments(const ServerOptions &ServerOpts, Connection &Editor,
                const Client &ClientCaps);

  /// Applies the client's settings. Must be called before the first snapshot is
  /// created.
  void applySettings(const json::Object &SettingsJson);

  // These take the parameters of didOpen, didChange and didClose.
  void open(const json::Object &Params);
  void change(const json::Object &Params);
  void close(const json::Object &Params);

  /// Selects the RUN line \p Run for the document \p Uri; nullopt restores the
  /// default.
  void selectRunLine(const std::string &Uri, std::optional<unsigned> Run);

  /// Returns whether liveness is now shown in \p Function of the document \p
  /// Uri.
  bool toggleLiveness(const std::string &Uri, const std::string &Function);

  /// Thread-safe. See ServerOptions::CreateBackend.
  std::shared_ptr<Backend> createBackend(const std::string &Llc) const {
    return ServerOpts.CreateBackend(Llc);
  }

  /// The snapshot's File is null unless \p Uri is open.
  Snapshot getSnapshot(const std::string &Uri) const;
  /// Thread-safe.
  std::vector<Snapshot> getAllSnapshots() const;

  /// Does not block.
  void cancelChecks() { Diagnostics.stop(); }
  /// Cancels the checks and joins the RebuildWatcher, which could otherwise
  /// start new ones.
  void stop();

private:
  struct OpenDocument {
    SourceFile::Ptr File;
    int64_t Version = 0;
    std::optional<unsigned> Run;
    std::vector<std::string> LivenessFunctions;
  };

  /// These two methods are thread-safe.
  void recheckAllDocuments();
  void refreshHints();
  void storeDocument(const std::string &Uri, OpenDocument Document);
  Snapshot createSnapshot(const std::string &Uri,
                          const OpenDocument *Doc) const;

  const ServerOptions ServerOpts;
  Connection &Editor;
  const Client &ClientCaps;

  /// Guards Documents, Options and LLVM. Only the reader thread writes them.
  mutable std::mutex Mutex;
  std::map<std::string, OpenDocument> Documents;
  std::shared_ptr<const Settings> Options;
  std::shared_ptr<Backend> LLVM;

  // Each of these members uses the ones declared above it, so it must be
  // destroyed first.
  mutable llvm::DefaultThreadPool HelperThreads;
  Publisher Diagnostics;
  std::optional<RebuildWatcher> Watcher;
};

} // namespace mirls::lsp
