#include "mirlib/backend/Tool.h"
#include "mirlib/support/Limits.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/codegen/Flags.h"
#include "selectors/sandbox/ToolRunner.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Object/SymbolSize.h"

using namespace llvm;

namespace mirls {

ToolResult EmbeddedBackend::runToolJob(const ToolJob &Job) {
  return runConfinedTool(Job, MIRLS_LINKED_LLC);
}

static Message computeObjectSymbolSizes(const Message &Job, JobContext &) {
  // JSON keys must be UTF-8, so the names are stored in the message's text.
  std::string Names;
  std::vector<uint64_t> Sizes;
  if (auto Object = expectedToOptional(
          object::ObjectFile::createObjectFile({Job.Text, "object"})))
    for (const auto &[Symbol, Size] : object::computeSymbolSizes(**Object))
      if (std::optional<StringRef> Name = expectedToOptional(Symbol.getName());
          Name && expectedToOptional(Symbol.getSection())
                          .value_or((*Object)->section_end()) !=
                      (*Object)->section_end()) {
        (Names += *Name) += '\0';
        Sizes.push_back(Size);
      }
  return {{{"Sizes", Sizes}}, std::move(Names)};
}

static SymbolSizesResult readSymbolSizesReply(WorkerOutcome Outcome) {
  SymbolSizesResult Result{.Failure = std::move(Outcome.Failure)};
  if (Result.Failure)
    return Result;
  const Message &Reply = Outcome.Reports.back();
  StringRef Name, Remaining = Reply.Text;
  for (const Json &Size : Reply.Data.at("Sizes")) {
    std::tie(Name, Remaining) = Remaining.split('\0');
    Result.Sizes[Name.str()] = Size.get<uint64_t>();
  }
  return Result;
}

SymbolSizesResult EmbeddedBackend::readSymbolSizes(StringRef ObjectFile) {
  return Pool->run({computeObjectSymbolSizes, Json::object(), ObjectFile,
                    limits::getLoadTimeout(ObjectFile.size()),
                    TargetIndependentKey},
                   readSymbolSizesReply);
}

} // namespace mirls
