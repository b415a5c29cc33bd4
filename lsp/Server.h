// The server's lifecycle and the scheduling of requests on threads. The request
// handlers are in features/.
#pragma once

#include "lsp/CodeActions.h"
#include "lsp/OpenDocuments.h"

namespace mirls::lsp {

/// Call methods only on the reader thread, unless they are documented as
/// thread-safe.
class Server {
public:
  using Handler = std::function<Result(const Request &)>;

  Server(const ServerOptions &ServerOpts, llvm::raw_ostream &Out);
  ~Server();

  void dispatchMessage(Result Message) {
    Editor.dispatchMessage(std::move(Message));
  }
  /// Cancels all requests and stops publishing diagnostics.
  void stop();
  bool hasExited() const { return Editor.hasExited(); }
  /// See ServerOptions::WatchProcess.
  int getEditorPidFd() const { return EditorPidFd; }
  int getExitCode() const { return Phase == ShutDown ? 0 : 1; }

  // The interface for features, which are registered during `initialize`.

  const Client &getClient() const { return ClientCaps; }
  /// Adds \p Capability to the ServerCapabilities.
  void addCapability(llvm::StringLiteral Capability,
                     json::Value Options = true);

  /// Runs \p Callback on the reader thread, so it must not call the backend.
  void addSyncHandler(llvm::StringLiteral Method, Handler Callback);
  /// Runs \p Callback on a pool thread, with cancellation. If \p IsSlow is set
  /// and returns false, runs it on the reader thread instead.
  void addAsyncHandler(llvm::StringLiteral Method, Handler Callback,
                       std::function<bool(const Request &)> IsSlow = nullptr);
  /// Registers code actions of \p Kinds. \p Provider runs on a pool thread.
  void addCodeActions(ArrayRef<llvm::StringLiteral> Kinds,
                      CodeActions::Provider Provider) {
    Actions.addProvider(Kinds, std::move(Provider));
  }

  /// Thread-safe. Sends \p Value as `$/progress`, if \p R has a
  /// `workDoneToken`.
  void reportProgress(const Request &R, json::Object Value);

  OpenDocuments &getDocuments() { return Documents; }
  const OpenDocuments &getDocuments() const { return Documents; }
  /// Thread-safe.
  std::vector<std::string> getWorkspaceFolders() const;

private:
  llvm::Error checkMethodAllowed(StringRef Method) const;
  json::Value initialize(const json::Object &Params);
  void registerCodeActions();
  void updateWorkspaceFolders(const json::Value *AddedFolders,
                              const json::Value *RemovedFolders);

  enum { Uninitialized, Running, ShutDown } Phase = Uninitialized;
  Client ClientCaps;
  int (*WatchProcess)(int64_t Id);
  int EditorPidFd = -1;
  json::Object Capabilities;
  CodeActions Actions;

  mutable std::mutex WorkspaceFoldersMutex;
  std::vector<std::string> WorkspaceFolders;

  // Each of these members uses the ones declared above it, so it must be
  // destroyed first.
  Connection Editor;
  OpenDocuments Documents;
  llvm::DefaultThreadPool RequestThreads;
};

} // namespace mirls::lsp
