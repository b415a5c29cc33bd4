#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/codegen/NameTables.h"
#include "selectors/embedded/codegen/Setup.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

namespace mirls {

constexpr ZygoteHooks LLVMHooks = {setUpLLVM, preloadNameTables};

static Message runCalibration(const Message &Request, JobContext &) {
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Error;
  const auto Module = llvm::parseAssemblyString(Request.Text, Error, Context);
  if (Module && !llvm::verifyModule(*Module))
    Module->print(llvm::nulls(), nullptr);
  return {};
}

void EmbeddedBackend::runZygoteIfRequested(int Argc, char **Argv) {
  Zygote::runIfRequested(Argc, Argv, LLVMHooks);
}

EmbeddedBackend::EmbeddedBackend(unsigned JobCount, unsigned CachedTargetCount)
    : Pool(std::make_unique<WorkerPool>(JobCount, LLVMHooks, runCalibration,
                                        CachedTargetCount)) {}

EmbeddedBackend::~EmbeddedBackend() = default;

void EmbeddedBackend::terminateWorkers() { Pool->shutDown(); }

std::string EmbeddedBackend::getName() { return "LLVM " LLVM_VERSION_STRING; }

uint64_t EmbeddedBackend::getIdentityHash() {
  // A cached timeout is not valid under another limit.
  return std::bit_cast<uint64_t>(getTimeoutScale());
}

} // namespace mirls
