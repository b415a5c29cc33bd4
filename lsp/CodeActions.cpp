#include "lsp/CodeActions.h"

namespace mirls::lsp {

json::Array CodeActions::getKinds() const {
  json::Array UniqueKinds;
  for (const auto &[Kinds, ListActions] : Providers)
    for (StringRef Kind : Kinds)
      if (!llvm::is_contained(UniqueKinds, Kind))
        UniqueKinds.push_back(Kind);
  return UniqueKinds;
}

/// Returns true if \p R has no `context.only` filter, or if the filter includes
/// \p Kind.
static bool isKindRequested(const Request &R, StringRef Kind) {
  const json::Value *OnlyKinds = lookUpPath(R.Params, "context.only");
  return !OnlyKinds || !OnlyKinds->getAsArray() ||
         llvm::any_of(*OnlyKinds->getAsArray(),
                      [&](const json::Value &RequestedKind) {
                        StringRef Suffix = Kind;
                        return Suffix.consume_front(
                                   RequestedKind.getAsString().value_or("?")) &&
                               (Suffix.empty() || Suffix.starts_with("."));
                      });
}

json::Value CodeActions::listActions(const Request &R) const {
  json::Array Actions;
  for (const auto &[Kinds, ListActions] : Providers)
    if (llvm::any_of(Kinds, [&](StringRef K) { return isKindRequested(R, K); }))
      for (json::Value &Action : ListActions(R))
        if (isKindRequested(R, Action.getAsObject()->getString("kind").value()))
          Actions.push_back(std::move(Action));
  return Actions;
}

} // namespace mirls::lsp
