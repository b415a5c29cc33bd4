#include "lsp/RunServer.h"
#include "lsp/Framing.h"
#include "lsp/Server.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <poll.h>
#include <unistd.h>

namespace mirls::lsp {

void runServer(const ServerOptions &ServerOpts) {
  // A disconnected client is detected as the end of the input instead.
  signal(SIGPIPE, SIG_IGN);
  Server Session(ServerOpts, llvm::outs());
  MessageReader Reader([&](char *Buffer, size_t Size) -> ssize_t {
    // Also polls for the editor's exit, because another of its child processes
    // may keep the input open.
    pollfd Events[] = {{STDIN_FILENO, POLLIN, 0},
                       {Session.getEditorPidFd(), POLLIN, 0}};
    llvm::sys::RetryAfterSignal(-1, poll, &Events[0], std::size(Events), -1);
    if (!Events[0].revents)
      return 0;
    return std::max<ssize_t>(
        llvm::sys::RetryAfterSignal(-1, read, STDIN_FILENO, Buffer, Size), 0);
  });
  while (!Session.hasExited()) {
    std::optional<Result> Message = Reader.next();
    if (!Message)
      break;
    Session.dispatchMessage(std::move(*Message));
  }
  // Exits without waiting for running jobs or publishing their results.
  Session.stop();
  ServerOpts.BeforeExit();
  _exit(Session.getExitCode());
}

} // namespace mirls::lsp
