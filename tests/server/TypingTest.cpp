#include "tests/support/Catch.h"
#include "tests/support/EditSimulator.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

constexpr llvm::StringLiteral SampleText =
    R"(# RUN: llc -mtriple=aarch64 -run-pass=legalizer -o - %s | FileCheck %s
--- |
  @g = global i32 0 ; é😀
  define void @f(ptr %p) { ret void }
...
---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 8 }
body: |
  bb.0:
    liveins: $x0
    ; CHECK: [[P:%[0-9]+]]:_(p0) = COPY $x0
    %p:_(p0) = COPY $x0
    %1:_(s32) = G_LOAD %p(p0) :: (load (s32) from %ir.p)
    G_BR %bb.1
  bb.1:
    $w0 = ORRWrs $wzr, $wzr, 0 /* lsl */
    RET_ReallyLR implicit $w0
...
)";

TEST_CASE(
    "typing a file character by character gives the same state as opening it") {
  EditSimulator Simulator(1, "");
  Simulator.typeText(SampleText);
  CHECK(Simulator.checkConsistency() == "");
}

TEST_CASE("random edits give the same state as opening the edited file") {
  EditSimulator Simulator(GENERATE(2U, 3U, 4U), SampleText);
  for (int Iteration = 0; Iteration < 4; ++Iteration) {
    Simulator.applyRandomEdits(6);
    REQUIRE(Simulator.checkConsistency() == "");
  }
}
