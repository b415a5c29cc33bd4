#include "lsp/Server.h"
#include "lsp/features/Features.h"

#include "mirlib/support/Log.h"
#include "mirlib/support/Version.h"

namespace mirls::lsp {

/// Independent of the CPU count, because these threads mostly wait for workers.
constexpr unsigned MaxAsyncRequests = 8;

Server::Server(const ServerOptions &ServerOpts, llvm::raw_ostream &Out)
    : WatchProcess(ServerOpts.WatchProcess),
      Editor(Out,
             [this](StringRef Method) { return checkMethodAllowed(Method); }),
      Documents(ServerOpts, Editor, ClientCaps),
      RequestThreads(llvm::ThreadPoolStrategy{MaxAsyncRequests}) {
  using Params = const json::Object &;
  Editor.onRequest("initialize", [this](Params RawParams, const auto &Reply) {
    Reply->reply(initialize(RawParams));
  });
  Editor.onRequest("shutdown", [this](Params, const auto &Reply) {
    Phase = ShutDown;
    Documents.cancelChecks();
    Reply->reply(json::Value(nullptr));
    stop();
  });
  Editor.onNotification("textDocument/didOpen", [this](Params RawParams) {
    Documents.open(RawParams);
  });
  Editor.onNotification("textDocument/didChange", [this](Params RawParams) {
    Documents.change(RawParams);
  });
  Editor.onNotification(
      "textDocument/didClose",
      [this, AfterClose = ServerOpts.AfterClose](Params RawParams) {
        Documents.close(RawParams);
        AfterClose();
      });
  Editor.onNotification(
      "workspace/didChangeConfiguration", [this](Params RawParams) {
        // A client may also send other servers' settings, or none.
        if (const json::Value *MirlsSettings =
                lookUpPath(RawParams, "settings.mirls");
            MirlsSettings && MirlsSettings->getAsObject())
          Documents.applySettings(*MirlsSettings->getAsObject());
      });
  Editor.onNotification(
      "workspace/didChangeWorkspaceFolders", [this](Params RawParams) {
        updateWorkspaceFolders(lookUpPath(RawParams, "event.added"),
                               lookUpPath(RawParams, "event.removed"));
      });
}

Server::~Server() { stop(); }

void Server::stop() {
  Documents.stop();
  Editor.cancelAllRequests();
}

llvm::Error Server::checkMethodAllowed(StringRef Method) const {
  if (Method == "exit" ||
      Phase == (Method == "initialize" ? Uninitialized : Running))
    return llvm::Error::success();
  if (Phase == Uninitialized)
    return createProtocolError(ErrorCode::ServerNotInitialized,
                               "the server is not initialized");
  return createProtocolError(ErrorCode::InvalidRequest,
                             Phase == Running
                                 ? "the server is already initialized"
                                 : "the server is shut down");
}

json::Value Server::initialize(const json::Object &Params) {
  Phase = Running;
  ClientCaps = Client(Params);
  EditorPidFd = WatchProcess(Params.getInteger("processId").value_or(0));
  const json::Object *InitOptions = Params.getObject("initializationOptions");
  Documents.applySettings(InitOptions ? *InitOptions : json::Object());
  updateWorkspaceFolders(Params.get("workspaceFolders"), nullptr);
  if (std::string Root =
          convertUriToPath(Params.getString("rootUri").value_or(""));
      WorkspaceFolders.empty() && !Root.empty())
    WorkspaceFolders.push_back(std::move(Root));

  writeLog(LogLevel::Info,
           "mirls " + getVersion() + " is initialized, with " +
               formatCount(WorkspaceFolders.size(), "workspace folder"));

  constexpr int IncrementalSync = 2;
  addCapability("positionEncoding",
                ClientCaps.getColumnUnit() == ColumnUnit::Byte ? "utf-8"
                                                               : "utf-16");
  addCapability("textDocumentSync",
                json::Object{{"openClose", true}, {"change", IncrementalSync}});
  addCapability("workspace",
                json::Object{{"workspaceFolders",
                              json::Object{{"supported", true},
                                           {"changeNotifications", true}}}});
  registerFeatures(*this);
  registerCodeActions();
  return json::Object{{"capabilities", std::move(Capabilities)},
                      {"serverInfo", json::Object{{"name", "mirls"},
                                                  {"version", getVersion()}}}};
}

void Server::addCapability(llvm::StringLiteral Capability,
                           json::Value Options) {
  Capabilities[Capability] = std::move(Options);
}

void Server::registerCodeActions() {
  if (!ClientCaps.hasCapability(
          "textDocument.codeAction.codeActionLiteralSupport"))
    return;
  addCapability("codeActionProvider",
                json::Object{{"codeActionKinds", Actions.getKinds()},
                             {"resolveProvider", true}});
  addAsyncHandler("textDocument/codeAction",
                  [this](const Request &R) { return Actions.listActions(R); });
}

void Server::updateWorkspaceFolders(const json::Value *AddedFolders,
                                    const json::Value *RemovedFolders) {
  auto GetPaths = [](const json::Value *List) {
    std::vector<std::string> Paths;
    if (List && List->getAsArray())
      for (const json::Value &FolderJson : *List->getAsArray())
        if (const json::Object *Object = FolderJson.getAsObject())
          Paths.push_back(
              convertUriToPath(Object->getString("uri").value_or("")));
    return Paths;
  };
  std::lock_guard Lock(WorkspaceFoldersMutex);
  for (const std::string &Path : GetPaths(RemovedFolders))
    llvm::erase(WorkspaceFolders, Path);
  llvm::append_range(WorkspaceFolders, GetPaths(AddedFolders));
  llvm::erase(WorkspaceFolders, "");
}

std::vector<std::string> Server::getWorkspaceFolders() const {
  std::lock_guard Lock(WorkspaceFoldersMutex);
  return WorkspaceFolders;
}

void Server::reportProgress(const Request &R, json::Object Value) {
  if (const json::Value *Token = R.Params.get("workDoneToken"))
    Editor.sendNotification(
        "$/progress",
        json::Object{{"token", *Token}, {"value", std::move(Value)}});
}

void Server::addSyncHandler(llvm::StringLiteral Method, Handler Callback) {
  addAsyncHandler(Method, std::move(Callback),
                  [](const Request &) { return false; });
}

void Server::addAsyncHandler(llvm::StringLiteral Method, Handler Callback,
                             std::function<bool(const Request &)> IsSlow) {
  const bool NeedsDocument =
      Method.starts_with("textDocument/") || Method.starts_with("mirls/");
  Editor.onRequest(
      Method,
      [this, NeedsDocument, HandleRequest = std::move(Callback),
       IsSlow = std::move(IsSlow)](const json::Object &Params,
                                   std::shared_ptr<PendingReply> Reply) {
        llvm::Expected<Request> R =
            readRequest(Documents.getSnapshot(getDocumentUri(Params)), Params);
        if (!R)
          return Reply->reply(R.takeError());
        if (NeedsDocument && !R->File)
          return Reply->reply(createProtocolError(
              ErrorCode::InvalidParams, "textDocument.uri is missing"));
        if (IsSlow && !IsSlow(*R))
          return Reply->reply(HandleRequest(*R));
        R->Ctx.CancelFlag = Reply->CancelFlag;
        RequestThreads.async(
            [&HandleRequest, R = std::move(*R), Reply = std::move(Reply)] {
              if (!R.Ctx.isCancelled())
                Reply->runHandler([&] { Reply->reply(HandleRequest(R)); });
            });
      });
}

} // namespace mirls::lsp
