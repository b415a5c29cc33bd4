#include "mirlib/backend/Bitcode.h"
#include "mirlib/support/Limits.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mirls {

/// The reply's data is the error message, and its text is the IR.
static Message runDisassembly(const Message &Request, JobContext &) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M =
      parseBitcodeFile(MemoryBufferRef(Request.Text, "<stdin>"), Context);
  if (!M)
    return {toString(M.takeError()), ""};
  Message Reply{"", ""};
  raw_string_ostream OS(Reply.Text);
  (*M)->print(OS, nullptr);
  return Reply;
}

static DisassemblyResult readDisassemblyResult(WorkerOutcome Outcome) {
  if (Outcome.Failure)
    return {.Failure = std::move(Outcome.Failure)};
  Message &Reply = Outcome.Reports.back();
  return {std::move(Reply.Text), Reply.Data.get<std::string>()};
}

DisassemblyResult EmbeddedBackend::disassembleBitcode(StringRef Bitcode) {
  return Pool->run(
      {runDisassembly, {}, Bitcode, limits::getPassTimeout(Bitcode.size())},
      readDisassemblyResult);
}

} // namespace mirls
