// An LSP client that communicates with a server process over its standard input
// and output. The benchmark uses it too, so it does not depend on Catch.
#pragma once

#include "mirlib/support/LLVM.h"
#include "mirlib/support/Position.h"
#include <deque>
#include <nlohmann/json.hpp>
#include <sys/types.h>

namespace mirls::test {

using Json = nlohmann::json;

inline constexpr const char *TestUri = "file:///project/test.mir";

Json toJson(Position P);
Json toJson(Range R);
Range parseRange(const Json &RangeJson);

/// Every blocking method throws if the server exits or sends nothing for 60
/// seconds.
class LspClient {
public:
  explicit LspClient(std::vector<std::string> Command = {MIRLS_PROGRAM,
                                                         "server"});
  LspClient(const LspClient &) = delete;
  ~LspClient();

  /// Returns client capabilities with all features enabled and UTF-8 positions.
  static Json getFullCapabilities();
  /// Merges \p ExtraParams into the request's parameters. Returns the server's
  /// capabilities.
  Json initialize(const Json &ExtraParams = Json::object());

  void sendBytes(StringRef Bytes);
  void sendMessage(const Json &Message);
  void sendNotification(StringRef Method, const Json &Params);
  /// Sends a request without waiting for the response, and returns its ID.
  int startRequest(StringRef Method, const Json &Params);
  /// Returns the whole response to request \p Id, with its `result` or `error`.
  Json waitForResponse(const Json &Id);
  /// Sends a request and returns its result. Throws on an error response.
  Json sendRequest(StringRef Method, const Json &Params);
  /// Sends a request for position \p Pos in document \p Uri, with \p
  /// ExtraParams merged in.
  Json sendRequestAt(StringRef Method, Position Pos,
                     const Json &ExtraParams = Json::object(),
                     StringRef Uri = TestUri);
  /// Removes and returns the first unconsumed message that satisfies \p
  /// Predicate.
  Json waitForMessage(llvm::function_ref<bool(const Json &)> Predicate);

  /// Both return the document's new version.
  int openDocument(StringRef Text, StringRef Uri = TestUri);
  int editDocument(const TextEdit &Edit, StringRef Uri = TestUri);
  /// Returns the next diagnostics that the server publishes for \p Version.
  Json waitForDiagnostics(int Version, StringRef Uri = TestUri);

  void closeInput();
  /// Waits for the server to exit. Returns its exit code, or the negated signal
  /// number.
  int waitForExit();
  pid_t getServerPid() const { return ServerPid; }
  /// Returns the messages that were received but not yet consumed.
  const std::deque<Json> &getPendingMessages() const { return PendingMessages; }
  void clearPendingMessages() { PendingMessages.clear(); }

private:
  void readAvailableBytes(int PollTimeoutMs);
  Json receiveMessage();

  pid_t ServerPid = -1;
  int ServerStdinFD = -1, ServerStdoutFD = -1;
  int LastId = 0, LastVersion = 0;
  std::string Buffer;
  std::deque<Json> PendingMessages;
};

} // namespace mirls::test
