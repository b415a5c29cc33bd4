// End-to-end tests of `mirls coverage`.

#include "tests/support/Catch.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/Process.h"
#include <nlohmann/json.hpp>

using namespace mirls;
using namespace mirls::test;

namespace {

struct CoverageTests : TempDirectory {
  CoverageTests() {
    writeText("cas.ll",
              R"(; RUN: llc -mtriple=riscv64 -mattr=+a < %s | FileCheck %s
; CHECK: this check fails
define void @cas(ptr %p, i32 %old, i32 %new) {
  %r = cmpxchg ptr %p, i32 %old, i32 %new monotonic monotonic
  ret void
}
)");
    constexpr StringRef Function = R"(
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    $x0 = MOVi64imm 65537
    %0:gpr64sp = ADDXri $x0, 1, 0
    RET_ReallyLR implicit $x0
...
)";
    writeText("mov.mir", ("# RUN: llc -mtriple=aarch64 "
                          "-run-pass=aarch64-expand-pseudo -o - %s" +
                          Function)
                             .str());
    writeText("new-pm.mir", ("# RUN: llc -mtriple=aarch64 "
                             "-passes=dead-mi-elimination -o - %s" +
                             Function)
                                .str());
  }

  ProcessResult run(std::vector<std::string> Arguments) const {
    Arguments.insert(Arguments.begin(), {"coverage", getPath()});
    return runMirls(std::move(Arguments));
  }
  nlohmann::json runAsJson(std::vector<std::string> Arguments) const {
    Arguments.emplace_back("--format=json");
    return nlohmann::json::parse(run(std::move(Arguments)).Stdout);
  }
};

} // namespace

TEST_CASE("coverage lists the tests that create and consume an opcode") {
  const CoverageTests Tests;
  const std::string Llc = GENERATE("--llc=", "--llc=" MIRLS_LLC);
  const std::vector<std::string> NoPaths, Paths = {Tests.getPath("cas.ll")};
  CHECK(Tests.runAsJson({"--opcode=PseudoCmpXchg32", Llc}) ==
        nlohmann::json{{{"opcode", "PseudoCmpXchg32"},
                        {"pass", respellPasses("riscv-expand-atomic-pseudo")},
                        {"created", NoPaths},
                        {"consumed", Paths}},
                       {{"opcode", "PseudoCmpXchg32"},
                        {"pass", "riscv-isel"},
                        {"created", Paths},
                        {"consumed", NoPaths}}});
  CHECK(Tests.run({"--opcode=MOVi64imm", Llc}).Stdout ==
        "MOVi64imm\n  consumed by aarch64-expand-pseudo in 1 test\n    " +
            Tests.getPath("mov.mir") + "\n");
  CHECK_CONTAINS(Tests.run({"--opcode=ADDXri", Llc}).Stdout, "new-pm.mir");
  CHECK(Tests.run({"--pass=riscv-asm-printer", Llc}).Stdout ==
        "PseudoRET\n  consumed by riscv-asm-printer in 1 test\n");
}

TEST_CASE("coverage lists the pseudos that no test consumes") {
  const CoverageTests Tests;
  const nlohmann::json Unreached = Tests.runAsJson({"--unreached"});
  auto IsListed = [&](const char *Target, const char *Opcode) {
    return llvm::count(Unreached, nlohmann::json{{"opcode", Opcode},
                                                 {"target", Target}}) == 1;
  };
  CHECK(IsListed("RISCV", "PseudoCmpXchg64"));
  CHECK(IsListed("AArch64", "MOVi32imm"));
  for (const char *Opcode : {"PseudoCmpXchg32", "PseudoRET", "ADD", "COPY"})
    CHECK(!IsListed("RISCV", Opcode));
  CHECK(!IsListed("AArch64", "MOVi64imm"));
  CHECK_CONTAINS(Tests.run({"--unreached", "--pass=riscv-isel"}).Stdout,
                 "\n  PseudoRET\n");
}

TEST_CASE("coverage says why it has no result") {
  const CoverageTests Tests;
  Tests.writeText("skipped.ll", "; REQUIRES: unknown-registered-target\n"
                                "; RUN: llc -mtriple=riscv64 < %s\n");
  const ProcessResult Unused = Tests.run({"--opcode=PseudoCmpXchg64"});
  CHECK(Unused.ExitCode == 1);
  CHECK_CONTAINS(Unused.Stderr, "skipped.ll: not counted: ");
  const ProcessResult Misspelled = Tests.run({"--opcode=MOVi64im"});
  CHECK(Misspelled.ExitCode == 2);
  CHECK_CONTAINS(Misspelled.Stderr, "did you mean 'MOVi64imm'?");
  CHECK(Tests.run({"--opcode=ADD", "--unreached"}).ExitCode == 2);
  CHECK(runMirls({"coverage", Tests.getPath("skipped.ll")}).ExitCode == 2);
}
