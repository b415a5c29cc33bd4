// Runs tests to find the opcodes that each pass creates and consumes.
#pragma once

#include "mirlib/backend/OpcodeChanges.h"
#include "mirlib/query/AnalysisContext.h"
#include <map>

namespace mirls {

struct TestCoverage {
  /// Indexed by the architecture of the triple, such as `thumbv7`.
  std::map<std::string, std::set<OpcodeChange>> ChangesByArchitecture;
  /// Set if the RUN lines were not run.
  std::optional<std::string> SkipReason;
};

/// Runs the RUN lines of \p File without their checks. An llc command that
/// crashes contributes nothing.
llvm::Expected<TestCoverage> measureTestCoverage(const SourceFile &File,
                                                 const AnalysisContext &Ctx);

/// The coverage of several tests. The assembly printer consumes the pseudos in
/// its input, and no other opcode.
class CoverageTable {
public:
  /// The paths of the tests, in the order in which they were added.
  struct Entry {
    std::vector<std::string> CreatingTests, ConsumingTests;
  };
  using OpcodeAndPass = std::pair<std::string, std::string>;

  /// \p Ctx must outlive this object.
  explicit CoverageTable(const AnalysisContext &Ctx) : Ctx(Ctx) {}

  void addTest(const std::string &Path, const TestCoverage &Coverage);

  const std::map<OpcodeAndPass, Entry> &getEntries() const { return Entries; }
  /// Returns the opcodes of the tests' targets, sorted.
  NameList getOpcodeNames() const;

  struct UnreachedPseudos {
    /// The name of the LLVM backend, such as `RISCV`.
    std::string Target;
    NameList Opcodes;
    size_t PseudoCount = 0;
  };
  /// Returns, for each target of the tests, its own pseudos that no test
  /// consumes. If \p Pass is not empty, only that pass counts.
  std::vector<UnreachedPseudos> findUnreachedPseudos(StringRef Pass) const;

private:
  struct TargetCoverage {
    /// An input of the target, with which to look up its tables.
    SourceFile::Ptr File;
    std::set<OpcodeAndPass> ConsumedOpcodes;
  };

  const AnalysisContext &Ctx;
  std::map<OpcodeAndPass, Entry> Entries;
  /// Indexed by the name of the LLVM backend.
  std::map<std::string, TargetCoverage> Targets;
};

} // namespace mirls
