#include "cli/Command.h"
#include "lsp/RunServer.h"
#include "mirlib/backend/LoggingBackend.h"
#include "mirlib/support/Log.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/external/ExternalBackend.h"
#include "selectors/sandbox/Host.h"
#include <unistd.h>

namespace cl = llvm::cl;

namespace mirls {

namespace {

class ServerCommand : public Command {
public:
  ServerCommand()
      : Command("server", "Run the language server (LSP) on stdio",
                "--log=info") {}

  ExitStatus run() override {
    if (llvm::Error Err = Options.applyTimeoutScale())
      return reportError(std::move(Err));
    setLogLevel(Log);
    enlargePipeBuffer(STDIN_FILENO);
    auto EmbeddedLLVM =
        std::make_shared<EmbeddedBackend>(Options.getJobCount());
    auto CreateBackend = [&](const std::string &Llc) {
      std::shared_ptr<Backend> LLVM = EmbeddedLLVM;
      if (!Llc.empty())
        LLVM = std::make_shared<ExternalBackend>(Llc, EmbeddedLLVM);
      return isLogEnabled(LogLevel::Verbose) ? createLoggingBackend(LLVM)
                                             : LLVM;
    };
    lsp::runServer({CreateBackend, [&] { EmbeddedLLVM->terminateWorkers(); },
                    Options.getJobCount(), Options.getOverrides(),
                    Options.getLlcPath(), watchAncestorProcess,
                    releaseFreeMemory});
  }

private:
  AnalysisOptions Options{Sub};
  cl::opt<LogLevel> Log{
      "log", cl::sub(Sub), cl::desc("What to log to standard error"),
      cl::init(LogLevel::Error),
      cl::values(
          clEnumValN(LogLevel::Error, "error", "Internal errors (default)"),
          clEnumValN(LogLevel::Info, "info", "Also failed requests"),
          clEnumValN(LogLevel::Verbose, "verbose",
                     "Also each request and job, with its duration"))};
  cl::opt<bool> Stdio{
      "stdio", cl::sub(Sub),
      cl::desc("Ignored; accepted for compatibility with LSP clients")};
  cl::opt<std::string> ClientProcessId{"clientProcessId", cl::sub(Sub),
                                       cl::ReallyHidden};
};

} // namespace

Command &createServerCommand() { return *new ServerCommand; }

} // namespace mirls
