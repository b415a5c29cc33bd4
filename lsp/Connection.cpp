#include "lsp/Connection.h"

using llvm::lsp::Callback;
using llvm::lsp::LSPError;

namespace mirls::lsp {

/// A pseudo-method that sends the error reply to an invalid message through the
/// dispatcher, which owns the output lock. A client cannot call it, because
/// dispatchMessage() rejects an empty method name.
constexpr llvm::StringLiteral RejectMethod = "";

llvm::Error createProtocolError(ErrorCode Code, const Twine &Message) {
  return llvm::make_error<LSPError>(json::fixUTF8(Message.str()), Code);
}

std::optional<std::string> catchException(const Twine &Name,
                                          llvm::function_ref<void()> Work) {
  try {
    Work();
    return std::nullopt;
  } catch (const std::exception &Exception) {
    std::string Message =
        ("internal error in " + Name + ": " + Exception.what()).str();
    writeLog(LogLevel::Error, Message);
    return Message;
  }
}

void PendingReply::runHandler(llvm::function_ref<void()> Handler) {
  if (std::optional<std::string> Message = catchException(Name, Handler))
    reply(createProtocolError(ErrorCode::InternalError, *Message));
}

PendingReply::~PendingReply() {
  if (!HasReplied)
    reply(createProtocolError(ErrorCode::InternalError,
                              "the request handler returned without a reply"));
}

void PendingReply::reply(Result Response) {
  if (HasReplied.exchange(true))
    return llvm::consumeError(Response.takeError());
  if (Response) {
    if (isLogEnabled(LogLevel::Verbose))
      writeLog(LogLevel::Verbose,
               "request " + Name + ": " + Timer.formatElapsed());
    return SendReply(std::move(Response));
  }

  ErrorCode Code = ErrorCode::RequestFailed;
  std::string Message;
  llvm::handleAllErrors(
      Response.takeError(),
      [&](const LSPError &Err) {
        Code = Err.code;
        Message = Err.message;
      },
      [&](const llvm::ErrorInfoBase &Err) { Message = Err.message(); });
  writeLog(Code == ErrorCode::RequestCancelled ? LogLevel::Verbose
                                               : LogLevel::Info,
           "request " + Name + " failed after " + Timer.formatElapsed() + ": " +
               Message);
  SendReply(createProtocolError(Code, Message));
}

void PendingReply::cancel() {
  *CancelFlag = true;
  reply(createProtocolError(ErrorCode::RequestCancelled, "cancelled"));
}

/// The parameter type for the dispatcher: a pointer to the JSON object, which
/// avoids a copy.
struct Connection::Params {
  const json::Object *Object = nullptr;

  friend bool fromJSON(const json::Value &Json, Params &Out, json::Path Path) {
    static const json::Object EmptyObject;
    Out.Object = Json.getAsNull() ? &EmptyObject : Json.getAsObject();
    if (!Out.Object)
      Path.report("expected an object");
    return Out.Object;
  }
};

/// Wraps a handler in a member function, because the dispatcher binds only
/// member functions.
struct Connection::HandlerBinding {
  Connection &Owner;
  StringRef Method;
  RequestHandler OnRequest;
  NotificationHandler OnNotification;

  void handleRequest(const Params &RawParams, Callback<json::Value> SendReply) {
    auto Reply = std::make_shared<PendingReply>(
        (Method + "(" + Owner.CurrentId + ")").str(), std::move(SendReply));
    std::erase_if(Owner.PendingReplies,
                  [](const auto &Entry) { return Entry.second.expired(); });
    Owner.PendingReplies[Owner.CurrentId] = Reply;
    Reply->runHandler([&] { OnRequest(*RawParams.Object, Reply); });
  }
  void handleNotification(const Params &RawParams) {
    const Stopwatch Timer;
    catchException(Method, [&] { OnNotification(*RawParams.Object); });
    if (isLogEnabled(LogLevel::Verbose))
      writeLog(LogLevel::Verbose,
               "notification " + Method + ": " + Timer.formatElapsed());
  }
};

Connection::Connection(llvm::raw_ostream &Out, RequestFilter Filter)
    : Transport(std::unique_ptr<llvm::lsp::JSONTransportInput>(), Out),
      Dispatcher(Transport), Filter(std::move(Filter)) {
  onRequest(RejectMethod, [this](const json::Object &, const auto &Reply) {
    Reply->reply(std::move(*Rejection));
  });
  onNotification("$/cancelRequest", [this](const json::Object &RawParams) {
    if (const json::Value *Id = RawParams.get("id"))
      cancelRequest(*Id);
  });
}

void Connection::onRequest(llvm::StringLiteral Method, RequestHandler Handler) {
  Bindings.push_back(std::make_shared<HandlerBinding>(
      HandlerBinding{*this, Method, std::move(Handler)}));
  Dispatcher.method(Method, Bindings.back().get(),
                    &HandlerBinding::handleRequest);
}

void Connection::onNotification(llvm::StringLiteral Method,
                                NotificationHandler Handler) {
  Bindings.push_back(std::make_shared<HandlerBinding>(
      HandlerBinding{*this, Method, nullptr, std::move(Handler)}));
  Dispatcher.notification(Method, Bindings.back().get(),
                          &HandlerBinding::handleNotification);
}

void Connection::rejectRequest(json::Value Id, llvm::Error Reason) {
  Rejection.emplace(std::move(Reason));
  CurrentId.clear();
  Dispatcher.onCall(RejectMethod, nullptr, std::move(Id));
}

void Connection::cancelRequest(const json::Value &Id) {
  auto Entry = PendingReplies.find(formatv("{0}", Id).str());
  if (Entry == PendingReplies.end())
    return;
  if (std::shared_ptr<PendingReply> Reply = Entry->second.lock())
    Reply->cancel();
}

void Connection::cancelAllRequests() {
  for (auto &[Id, Entry] : PendingReplies)
    if (std::shared_ptr<PendingReply> Reply = Entry.lock())
      Reply->cancel();
}

void Connection::dispatchMessage(Result Message) {
  if (!Message)
    return rejectRequest(nullptr,
                         createProtocolError(ErrorCode::ParseError,
                                             toString(Message.takeError())));
  json::Object *Object = Message->getAsObject();
  const json::Value *Id = Object ? Object->get("id") : nullptr;
  const bool HasValidId = Id && (Id->getAsString() || Id->getAsNumber());
  if (Object && !Object->get("method") &&
      (Object->get("result") || Object->get("error"))) {
    if (HasValidId)
      Dispatcher.onReply(*Id, json::Value(nullptr));
    return;
  }

  StringRef Method = Object ? Object->getString("method").value_or("") : "";
  if (Method.empty() || Object->getString("jsonrpc") != "2.0" ||
      (Id && !HasValidId))
    return rejectRequest(
        HasValidId ? *Id : nullptr,
        createProtocolError(ErrorCode::InvalidRequest,
                            "not a JSON-RPC 2.0 request or notification"));
  if (llvm::Error Err = Filter(Method))
    return Id ? rejectRequest(*Id, std::move(Err))
              : llvm::consumeError(std::move(Err));

  json::Value *RawParams = Object->get("params");
  json::Value Parameters = RawParams ? std::move(*RawParams) : nullptr;
  if (!Id) {
    HasExited |= !Dispatcher.onNotify(Method, std::move(Parameters));
    return;
  }
  CurrentId = formatv("{0}", *Id).str();
  Dispatcher.onCall(Method, std::move(Parameters), *Id);
}

void Connection::sendNotification(llvm::StringLiteral Method,
                                  json::Value Params) {
  Dispatcher.outgoingNotification<json::Value>(Method)(Params);
}

// GCC 16 reports an access to unique_function's inline storage in LLVM's
// outgoingRequest(), although that callable is stored on the heap.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
void Connection::sendRequest(llvm::StringLiteral Method,
                             json::Value RawParams) {
  Dispatcher.outgoingRequest<json::Value, Params>(
      Method, [](const json::Value &, llvm::Expected<Params> Response) {
        llvm::consumeError(Response.takeError());
      })(RawParams, ++LastRequestId);
}
#pragma GCC diagnostic pop

} // namespace mirls::lsp
