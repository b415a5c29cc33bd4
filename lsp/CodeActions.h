// Combines the code actions of several features, because LSP has one request
// for all of them.
#pragma once

#include "lsp/Request.h"

namespace mirls::lsp {

/// Populated during `initialize`; any thread may read it afterwards.
class CodeActions {
public:
  using Provider = std::function<json::Array(const Request &)>;

  /// Each action that \p ListActions returns has one of \p Kinds, which must
  /// outlive this object.
  void addProvider(ArrayRef<llvm::StringLiteral> Kinds, Provider ListActions) {
    Providers.emplace_back(Kinds, std::move(ListActions));
  }

  json::Array getKinds() const;
  /// Returns the actions of the kinds that \p R requests. Does not call the
  /// providers of other kinds.
  json::Value listActions(const Request &R) const;

private:
  std::vector<std::pair<ArrayRef<llvm::StringLiteral>, Provider>> Providers;
};

} // namespace mirls::lsp
