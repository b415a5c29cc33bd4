#include "cli/report/InstrFactsJson.h"

namespace mirls {

using Json = nlohmann::ordered_json;

Json convertSpill(const Expansion &Exp, const Listing &Code,
                  const SpillInfo &Spill) {
  Json Result;
  Result["kind"] = getName(Spill.Kind).str();
  Result["value"] = getSpilledValueName(*Exp.Trace, Code, Spill);
  Result["valueLine"] = isSourceInstr(Spill.Value)
                            ? Json(Exp.getSourceLine(Spill.Value) + 1)
                            : Json();
  Result["slot"] = Spill.Slot.empty() ? Json() : Json(Spill.Slot);
  // The fast allocator has no live intervals.
  const bool HasLiveness = Spill.LiveCount && Spill.AllocatableCount;
  Result["registerClass"] = HasLiveness ? Json(Spill.RegisterClass) : Json();
  Result["liveCount"] = HasLiveness ? Json(*Spill.LiveCount) : Json();
  Result["allocatableCount"] =
      HasLiveness ? Json(*Spill.AllocatableCount) : Json();
  Json &CallLines = Result["callLines"] = HasLiveness ? Json::array() : Json();
  for (Origin Call : Spill.Calls)
    CallLines.push_back(Exp.getSourceLine(Call) + 1);
  return Result;
}

static Json convertSourceLocation(const SourceLocation &Location) {
  Json Result;
  Result["file"] = Location.File;
  Result["line"] = Location.Line;
  Result["column"] = Location.Column;
  Result["function"] = Location.Function;
  return Result;
}

Json convertInliningChain(const InliningChain &Chain) {
  Json Result = convertSourceLocation(Chain.front());
  Json &Calls = Result["inlinedAt"] = Json::array();
  for (const SourceLocation &Call : llvm::drop_begin(Chain))
    Calls.push_back(convertSourceLocation(Call));
  return Result;
}

} // namespace mirls
