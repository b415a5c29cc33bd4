// JSON-RPC on top of llvm::lsp's dispatcher. Adds message validation, request
// id tracking and exactly one reply for each request.
#pragma once

#include "mirlib/support/LLVM.h"
#include "mirlib/support/Log.h"
#include "llvm/Support/LSP/Transport.h"
#include <atomic>
#include <map>

namespace mirls::lsp {

namespace json = llvm::json;
using llvm::lsp::ErrorCode;
using Result = llvm::Expected<json::Value>;

/// Creates an error with \p Code. Any other llvm::Error is sent to the client
/// as RequestFailed.
llvm::Error createProtocolError(ErrorCode Code, const Twine &Message);

/// Calls \p Work. If it throws, logs that \p Name failed and returns the
/// message, since one failure must not terminate the server.
std::optional<std::string> catchException(const Twine &Name,
                                          llvm::function_ref<void()> Work);

/// A request that has not been replied to yet. Thread-safe.
class PendingReply {
public:
  /// \p Name is the method and the ID, for the log.
  PendingReply(std::string Name, llvm::lsp::Callback<json::Value> SendReply)
      : Name(std::move(Name)), SendReply(std::move(SendReply)) {}
  ~PendingReply();

  /// Sends \p Response. Calls after the first have no effect.
  void reply(Result Response);
  void cancel();
  /// Calls \p Handler, and replies with an InternalError if it throws.
  void runHandler(llvm::function_ref<void()> Handler);

  const std::shared_ptr<std::atomic<bool>> CancelFlag =
      std::make_shared<std::atomic<bool>>(false);

private:
  const std::string Name;
  const Stopwatch Timer;
  llvm::lsp::Callback<json::Value> SendReply;
  std::atomic<bool> HasReplied = false;
};

class Connection {
public:
  using RequestHandler =
      std::function<void(const json::Object &, std::shared_ptr<PendingReply>)>;
  using NotificationHandler = std::function<void(const json::Object &)>;
  /// Returns an error if \p Method is not allowed in the server's current
  /// state.
  using RequestFilter = std::function<llvm::Error(StringRef Method)>;

  Connection(llvm::raw_ostream &Out, RequestFilter Filter);

  // Call these only on the reader thread; the handlers run on it.
  void onRequest(llvm::StringLiteral Method, RequestHandler Handler);
  void onNotification(llvm::StringLiteral Method, NotificationHandler Handler);
  void dispatchMessage(Result Message);
  void cancelAllRequests();
  /// Returns true after the `exit` notification, which the dispatcher does not
  /// pass to any handler.
  bool hasExited() const { return HasExited; }

  // These are thread-safe.
  void sendNotification(llvm::StringLiteral Method, json::Value Params);
  /// Sends a request to the client and ignores the response.
  void sendRequest(llvm::StringLiteral Method, json::Value Params);

private:
  struct Params;
  struct HandlerBinding;

  void rejectRequest(json::Value Id, llvm::Error Reason);
  void cancelRequest(const json::Value &Id);

  llvm::lsp::JSONTransport Transport;
  llvm::lsp::MessageHandler Dispatcher;
  RequestFilter Filter;
  std::vector<std::shared_ptr<HandlerBinding>> Bindings;
  /// The serialized id of the request that is being dispatched.
  std::string CurrentId;
  std::optional<llvm::Error> Rejection;
  bool HasExited = false;
  std::map<std::string, std::weak_ptr<PendingReply>> PendingReplies;
  std::atomic<int64_t> LastRequestId = 0;
};

} // namespace mirls::lsp
