// The context in which a rule checks a whole file. Rules run after every edit,
// so they must read per-document data through summarizeDocuments().
#pragma once

#include "mirlib/lint/Rule.h"
#include "mirlib/verify/FileVerifier.h"

namespace mirls {

struct FileContext {
  const SourceFile &File;
  const AnalysisContext &Ctx;
  ArrayRef<Configuration> Configs;
  DiagnosticCollector &Collector;

  DiagnosticBuilder reportDiagnostic(Range Loc, const Twine &Message) {
    return Collector.addDiagnostic(Loc, Message);
  }

  /// Returns the result of \p ComputeSummary for the document of each section,
  /// in file order. Each document caches its result by type and \p Key.
  template <typename T, typename Callable>
  std::vector<std::shared_ptr<const T>>
  summarizeDocuments(CacheKey Key, Callable ComputeSummary) const {
    const ArrayRef<Section> Sections = File.getSections();
    std::vector<std::shared_ptr<const T>> Summaries;
    Summaries.reserve(Sections.size());
    std::vector<size_t> UncachedIndexes;
    for (const Section &S : Sections)
      if (!Summaries.emplace_back(S->getCache().find<T>(Key)))
        UncachedIndexes.push_back(Summaries.size() - 1);
    forEachIndexInParallel(UncachedIndexes, [&](size_t I) {
      Summaries[I] = Sections[I]->getCache().store<T>(
          Key, ComputeSummary(*Sections[I].Doc));
    });
    return Summaries;
  }

  /// Calls \p Callback for each of \p Indexes, on several threads if there are
  /// enough indexes to justify the overhead.
  void forEachIndexInParallel(ArrayRef<size_t> Indexes,
                              llvm::function_ref<void(size_t)> Callback) const;
};

struct RunContext : FileContext {
  const Configuration &Config;
  const VerificationResult &Verification;

  /// Returns the names of \p Kind, from exact tables or else from a checkout's
  /// .td files. The list is empty without either, or for an unknown target.
  std::shared_ptr<const NameList> getNames(NameKind Kind) const;
  /// Returns the range of \p Item in the value of \p Flag on the RUN line, or
  /// of the flag if \p Item is empty. Falls back to the range of the llc
  /// command.
  Range getFlagRange(StringRef Flag, StringRef Item = "") const;

  /// Calls \p Callback with each warning of \p Kind and its instruction.
  void forEachInstrWarning(
      InstrWarning::WarningKind Kind,
      llvm::function_ref<void(const Section &, const Instruction &,
                              const InstrWarning &)>
          Callback) const;

  /// Returns an AnalysisContext in which Config is the file's first
  /// configuration.
  AnalysisContext createAnalysisContext() const;
};

} // namespace mirls
