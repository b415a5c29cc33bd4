#include "tests/support/LspClient.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirls::test {

constexpr int TimeoutMs = 60000;

Json toJson(Position P) { return {{"line", P.Line}, {"character", P.Column}}; }

Json toJson(Range R) {
  return {{"start", toJson(R.Begin)}, {"end", toJson(R.End)}};
}

Range parseRange(const Json &RangeJson) {
  auto ParsePosition = [](const Json &P) {
    return Position{P.at("line"), P.at("character")};
  };
  return {ParsePosition(RangeJson.at("start")),
          ParsePosition(RangeJson.at("end"))};
}

LspClient::LspClient(std::vector<std::string> Command) {
  int InputPipe[2], OutputPipe[2];
  if (pipe2(InputPipe, O_CLOEXEC) || pipe2(OutputPipe, O_CLOEXEC))
    throw std::runtime_error(
        "cannot create the pipes for the server's stdin and stdout");
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, InputPipe[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, OutputPipe[1], STDOUT_FILENO);
  std::vector<char *> Argv;
  Argv.reserve(Command.size() + 1);
  for (std::string &Argument : Command)
    Argv.push_back(Argument.data());
  Argv.push_back(nullptr);
  int SpawnError = posix_spawnp(&ServerPid, Argv[0], &Actions, nullptr,
                                Argv.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  close(InputPipe[0]);
  close(OutputPipe[1]);
  ServerStdinFD = InputPipe[1];
  ServerStdoutFD = OutputPipe[0];
  fcntl(ServerStdinFD, F_SETFL, O_NONBLOCK);
  if (SpawnError)
    throw std::runtime_error("cannot run " + Command.front());
}

LspClient::~LspClient() {
  closeInput();
  close(ServerStdoutFD);
  if (ServerPid > 0) {
    kill(ServerPid, SIGKILL);
    waitpid(ServerPid, nullptr, 0);
  }
}

Json LspClient::getFullCapabilities() {
  return Json::parse(R"({
    "general": {"positionEncodings": ["utf-8", "utf-16"]},
    "workspace": {"workspaceEdit": {"documentChanges": true}},
    "textDocument": {
      "hover": {"contentFormat": ["markdown", "plaintext"]},
      "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
      "publishDiagnostics": {"versionSupport": true, "relatedInformation": true},
      "codeAction": {
        "isPreferredSupport": true,
        "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
      "rename": {"prepareSupport": true},
      "completion": {"completionItem": {
        "snippetSupport": true, "documentationFormat": ["markdown"]}},
      "signatureHelp": {"signatureInformation": {
        "documentationFormat": ["markdown"],
        "parameterInformation": {"labelOffsetSupport": true}}}}})");
}

Json LspClient::initialize(const Json &ExtraParams) {
  Json Params = {{"processId", nullptr},
                 {"rootUri", nullptr},
                 {"capabilities", getFullCapabilities()}};
  Params.update(ExtraParams);
  Json Result = sendRequest("initialize", Params);
  sendNotification("initialized", Json::object());
  return Result.at("capabilities");
}

void LspClient::readAvailableBytes(int PollTimeoutMs) {
  pollfd PollFD = {ServerStdoutFD, POLLIN, 0};
  if (poll(&PollFD, 1, PollTimeoutMs) <= 0)
    throw std::runtime_error("timed out waiting for output from the server");
  char Bytes[1 << 16];
  ssize_t NumBytesRead = read(ServerStdoutFD, Bytes, sizeof(Bytes));
  if (NumBytesRead <= 0)
    throw std::runtime_error("the server closed its stdout");
  Buffer.append(Bytes, NumBytesRead);
}

void LspClient::sendBytes(StringRef Bytes) {
  // Also read while writing, as an editor does. Otherwise two full pipes would
  // deadlock the client and the server.
  while (!Bytes.empty()) {
    pollfd PollFDs[] = {{ServerStdinFD, POLLOUT, 0},
                        {ServerStdoutFD, POLLIN, 0}};
    if (poll(PollFDs, 2, TimeoutMs) <= 0)
      throw std::runtime_error("timed out writing to the server's stdin");
    if (PollFDs[1].revents)
      readAvailableBytes(0);
    if (ssize_t NumBytesWritten =
            write(ServerStdinFD, Bytes.data(), Bytes.size());
        NumBytesWritten > 0)
      Bytes = Bytes.drop_front(NumBytesWritten);
  }
}

void LspClient::sendMessage(const Json &Message) {
  std::string Body = Message.dump();
  sendBytes("Content-Length: " + std::to_string(Body.size()) + "\r\n\r\n" +
            Body);
}

void LspClient::sendNotification(StringRef Method, const Json &Params) {
  sendMessage(
      {{"jsonrpc", "2.0"}, {"method", Method.str()}, {"params", Params}});
}

int LspClient::startRequest(StringRef Method, const Json &Params) {
  sendMessage({{"jsonrpc", "2.0"},
               {"id", ++LastId},
               {"method", Method.str()},
               {"params", Params}});
  return LastId;
}

Json LspClient::receiveMessage() {
  for (;; readAvailableBytes(TimeoutMs)) {
    const size_t HeaderEnd = Buffer.find("\r\n\r\n");
    if (HeaderEnd == std::string::npos)
      continue;
    StringRef Header = StringRef(Buffer).take_front(HeaderEnd);
    size_t Length = 0;
    if (!Header.consume_front("Content-Length: ") ||
        Header.getAsInteger(10, Length))
      throw std::runtime_error("invalid LSP header: " +
                               Buffer.substr(0, HeaderEnd));
    StringRef Body = StringRef(Buffer).substr(HeaderEnd + 4, Length);
    if (Body.size() < Length)
      continue;
    Json Message = Json::parse(Body.begin(), Body.end());
    Buffer.erase(0, Body.end() - Buffer.data());
    return Message;
  }
}

Json LspClient::waitForMessage(
    llvm::function_ref<bool(const Json &)> Predicate) {
  for (size_t I = 0;; ++I) {
    if (I == PendingMessages.size())
      PendingMessages.push_back(receiveMessage());
    if (Predicate(PendingMessages[I])) {
      Json Message = std::move(PendingMessages[I]);
      PendingMessages.erase(PendingMessages.begin() + I);
      return Message;
    }
  }
}

Json LspClient::waitForResponse(const Json &Id) {
  return waitForMessage([&](const Json &Message) {
    return !Message.contains("method") && Message.at("id") == Id;
  });
}

Json LspClient::sendRequest(StringRef Method, const Json &Params) {
  Json Response = waitForResponse(startRequest(Method, Params));
  if (Response.contains("error"))
    throw std::runtime_error(Response["error"].dump());
  return std::move(Response.at("result"));
}

Json LspClient::sendRequestAt(StringRef Method, Position Pos,
                              const Json &ExtraParams, StringRef Uri) {
  Json Params = {{"textDocument", {{"uri", Uri.str()}}},
                 {"position", toJson(Pos)}};
  Params.update(ExtraParams);
  return sendRequest(Method, Params);
}

int LspClient::openDocument(StringRef Text, StringRef Uri) {
  sendNotification("textDocument/didOpen", {{"textDocument",
                                             {{"uri", Uri.str()},
                                              {"languageId", "llvm-mir"},
                                              {"version", ++LastVersion},
                                              {"text", Text.str()}}}});
  return LastVersion;
}

int LspClient::editDocument(const TextEdit &Edit, StringRef Uri) {
  Json Change = {{"range", toJson(Edit.Loc)}, {"text", Edit.NewText}};
  sendNotification(
      "textDocument/didChange",
      {{"textDocument", {{"uri", Uri.str()}, {"version", ++LastVersion}}},
       {"contentChanges", Json::array({Change})}});
  return LastVersion;
}

Json LspClient::waitForDiagnostics(int Version, StringRef Uri) {
  return waitForMessage([&](const Json &Message) {
    return Message.value("method", "") == "textDocument/publishDiagnostics" &&
           Message["params"]["uri"] == Uri.str() &&
           Message["params"].value("version", -1) == Version;
  })["params"]["diagnostics"];
}

void LspClient::closeInput() { close(std::exchange(ServerStdinFD, -1)); }

int LspClient::waitForExit() {
  // The output pipe closes when the server exits. Kill the server if that times
  // out.
  pollfd PollFD = {ServerStdoutFD, 0, 0};
  if (poll(&PollFD, 1, TimeoutMs) == 0)
    kill(ServerPid, SIGKILL);
  int Status = 0;
  waitpid(std::exchange(ServerPid, -1), &Status, 0);
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : -WTERMSIG(Status);
}

} // namespace mirls::test
