// The default values of the YAML keys of a machine function.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

class KeyDefaults {
public:
  /// Queries LLVM once per architecture. The result is never null, but is empty
  /// if LLVM does not have the target.
  static std::shared_ptr<const KeyDefaults>
  getForTarget(const SourceFile &File, const Configuration &Config,
               const AnalysisContext &Ctx);

  bool empty() const { return Values.empty(); }

  /// \p Table is the top-level key that contains \p Entry, or empty if \p Entry
  /// is itself top-level.
  bool isDefault(StringRef Table, const YamlNode &Entry) const;

private:
  void recordDefaults(StringRef Table, const YamlNode &FullNode,
                      const YamlNode *SimplifiedNode);

  /// Indexed by table, then by key. An empty sequence or map is stored as the
  /// empty string.
  llvm::StringMap<llvm::StringMap<std::string>> Values;
};

} // namespace mirls
