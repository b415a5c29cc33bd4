// Tests the rules for liveness flags, live-in lists, lanes and copies.

#include "tests/lint/LintAssertions.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

constexpr const char *RiscVVector = "-mtriple=riscv64 -mattr=+v,+a,+d";

/// Returns "LINE RULE TEXT" for each error and warning of the fault \p Name.
static std::vector<std::string> lintFault(StringRef Name) {
  const SourceFile::Ptr File =
      getValueOrThrow(SourceFile::read(getFaultPath(Name)));
  std::vector<std::string> Rows;
  for (const Diagnostic &Diag :
       getValueOrThrow(runLinter(*File, getTestContext(), {})))
    if (Diag.Level != Severity::Info)
      Rows.push_back(formatv("{0} {1} {2}", Diag.Loc.Begin.Line + 1, Diag.Rule,
                             getTextAt(*File, Diag.Loc)));
  return Rows;
}

/// Like checkDiagnostics(), and asserts that the first fix leaves no finding.
static void checkFindingAndFix(const std::string &MarkedText,
                               StringRef RuleName,
                               StringRef ExpectedSubstring) {
  const std::vector<Diagnostic> Diags =
      checkDiagnostics(MarkedText, RuleName, ExpectedSubstring);
  checkDiagnostics(
      applyEdits(Fixture(MarkedText).Text, Diags.at(0).Fixes.at(0).Edits));
}

TEST_CASE("each fault input is reported on the token at fault") {
  using Rows = std::vector<std::string>;
  CHECK(lintFault("liveness.mir") ==
        Rows{"12 undefined-live-in $x12", "24 wrong-kill-flag killed",
             "36 wrong-dead-flag dead", "51 verifier-error killed",
             "62 wrong-kill-flag killed", "63 undefined-physical-register $x10",
             "72 wrong-dead-flag dead"});
  CHECK(lintFault("killed-register-is-live-in.mir") ==
        Rows{"9 wrong-kill-flag killed"});
  CHECK(lintFault("undefined-lane.mir") ==
        Rows{"9 undefined-lane %0.sub_vrm1_1"});
  CHECK(lintFault("early-clobber-overlap.mir") ==
        Rows{"8 early-clobber-overlap early-clobber"});
  CHECK(lintFault("bad-copy.mir") == Rows{"8 illegal-copy COPY"});
  CHECK(lintFault("illegal-copy-crash.mir") == Rows{"8 illegal-copy COPY"});
  CHECK(lintFault("atomic-ordering.mir") == Rows{"8 verifier-error 3"});
  CHECK(lintFault("check-not-unknown-opcode.mir") ==
        Rows{"9 unknown-check-opcode LDPXui"});
  CHECK(lintFault("dead-prefix.ll") == Rows{"6 unread-check RV64"});
  CHECK(lintFault("false-note.mir") ==
        Rows{"1 false-note update_mir_test_checks.py"});
  CHECK(lintFault("unpredictable.mir").empty());
}

TEST_CASE("a flag that ends a needed value is reported through aliases") {
  auto [Target, Body, Rule, Message] =
      GENERATE(table<const char *, const char *, const char *, const char *>(
          {{AArch64, "liveins: $x1\n$w0 = COPY <[killed]> $w1\n$x2 = COPY $x1",
            "wrong-kill-flag", "line 9 reads $x1"},
           {AArch64,
            "liveins: $q1\n$d0 = COPY <[killed]> $d1\nbb.1:\nliveins: $q1\n"
            "bb.2:\nliveins: $q1\nRET_ReallyLR implicit $q1",
            "wrong-kill-flag", "$q1 is live into bb.1, and line 13 reads $q1"},
           {Arm, "liveins: $d0\n$s4 = COPY <[killed]> $s1\n$d3 = COPY $d0",
            "wrong-kill-flag", "reads $d0"},
           {Arm,
            "liveins: $s0\n<[dead]> $s1 = COPY $s0\nbb.1:\nliveins: $d0\n$s4 = "
            "COPY $s1",
            "wrong-dead-flag", "$d0 is live into bb.1"},
           {RiscV, "<[dead]> %0:gpr = COPY $x0\n$x10 = COPY %0",
            "wrong-dead-flag", "line 8 reads it"},
           {RiscVVector,
            "liveins: $v8\nundef %0.sub_vrm1_0:vrm2 = COPY $v8\n"
            "<[undef]> %0.sub_vrm1_1 = COPY $v8\n$v10m2 = COPY %0",
            "wrong-undef-flag", "discards the other lanes of %0"}}));
  checkFindingAndFix(createMIRText(Target, Body), Rule, Message);
}

TEST_CASE("correct flags and live-ins are not reported") {
  auto [Target, Body] = GENERATE(table<const char *, const char *>(
      {{AArch64,
        "liveins: $x0\n$x0 = ADDXri killed $x0, 1, 0\nbb.1:\nliveins: $x0\n"
        "RET_ReallyLR implicit $x0"},
       {AArch64, "$x0 = COPY killed $xzr\n$x1 = ADDXri killed $sp, 0, 0\n$x2 = "
                 "COPY $xzr"},
       // The upper half of $d0 is undefined, which LLVM allows.
       {Arm, "liveins: $d0, $s4\n$d3 = COPY killed $d0\n$s0 = COPY $s4\n$d4 = "
             "COPY $d0"},
       {Arm, "liveins: $s0\nbb.1:\nliveins: $d0\n$d1 = COPY $d0"},
       {X86, "dead $eax = MOV32r0 implicit-def $eflags, implicit-def $al\n$cl "
             "= COPY $al"},
       {AArch64, "liveins: $x0\nBUNDLE implicit-def $x1, implicit-def $x2, "
                 "implicit killed $x0 {\n"
                 "$x1 = ADDXri killed $x0, 1, 0\n$x2 = ADDXri $x0, 2, 0\n}"},
       {AArch64, "successors: %bb.1, %bb.2\nBL &g, csr_aarch64_aapcs, "
                 "implicit-def dead $lr, implicit $sp\n"
                 "bb.1:\nRET_ReallyLR\nbb.2 (landing-pad):\nliveins: "
                 "$x0\nRET_ReallyLR implicit $x0"},
       {RiscV, "%0:gpr = COPY $x0\nbb.1:\n%1:gpr = PHI %0, %bb.0, %2, %bb.1\n"
               "%2:gpr = ADDI killed %1, 1\nPseudoBR %bb.1"},
       {AArch64, "liveins: $x0, $x1\nearly-clobber $x0 = STRXpre $x1, $x0, 8"},
       {AArch64, "liveins: $x1\n$d0 = COPY $x1\ndead $x8 = COPY $w1"}}));
  checkDiagnostics(createMIRText(Target, Body));
}

TEST_CASE("--fix removes each wrong flag, and llc accepts the result") {
  const char *Body =
      "liveins: $x10\n%0:gpr = COPY {0}$x10\n{1}%1:gpr = ADD {0}%0, {0}%0\n"
      "bb.1:\nliveins: $x10\n$x11 = ADD %0, %1\n$x12 = COPY $x10";
  const std::string Expected =
      createMIRText(RiscV, formatv(Body, "", "").str());
  checkFix(createMIRText(RiscV, formatv(Body, "killed ", "dead ").str()),
           Expected);
  CHECK(runLlc({RiscV, "-x=mir", "-run-pass=none"}, Expected).ExitCode == 0);
}

TEST_CASE("a live-in that a predecessor does not provide is reported") {
  checkFindingAndFix(createMIRText(RiscV,
                                   "liveins: $x10\nbb.1:\nbb.2:\nliveins: "
                                   "<[$x10]>\nPseudoRET implicit $x10"),
                     "undefined-live-in", "bb.1 neither defines it");
  checkDiagnostics(
      createMIRText(AArch64, "liveins: $x1, $x19\nBL &g, csr_aarch64_aapcs, "
                             "implicit-def $lr, implicit $sp\n"
                             "bb.1:\nliveins: $x19, <[$x1]>\nRET_ReallyLR "
                             "implicit $x1, implicit $x19"),
      "undefined-live-in", "the call on line 8");
  checkDiagnostics(
      createMIRText(AArch64,
                    "bb.1:\nliveins: <[$nzcv]>\nRET_ReallyLR implicit $nzcv"),
      "verifier-error", "not found to be live out");
}

TEST_CASE(
    "a stale live-in that nothing reads is info, and its fix removes it") {
  auto [Before, After] = GENERATE(table<std::string, std::string>(
      {{"$x11, $x10", "$x10"}, {"$x10, $x11:0x1", "$x10"}}));
  const std::string Prefix = "liveins: $x10\nbb.1:\nliveins: ";
  const std::string Text = createMIRText(RiscV, Prefix + Before);
  const std::vector<Diagnostic> Diags = lintText(Text, {{"undefined-live-in"}});
  REQUIRE(Diags.size() == 1);
  CHECK(Diags[0].Level == Severity::Info);
  CHECK(applyEdits(Text, Diags[0].Fixes.at(0).Edits) ==
        createMIRText(RiscV, Prefix + After));
}

TEST_CASE("a lane is undefined only if no path writes it") {
  const std::string Prefix = "liveins: $v8\nundef %0.sub_vrm1_0:vrm2 = COPY "
                             "$v8\nbb.1:\nliveins: $v8\n";
  checkFindingAndFix(
      createMIRText(RiscVVector, Prefix + "$v9 = COPY <[%0.sub_vrm1_1]>"),
      "undefined-lane", "no def that reaches it");
  checkDiagnostics(createMIRText(
      RiscVVector, Prefix + "$v9 = COPY %0.sub_vrm1_1\n%0.sub_vrm1_1 = COPY "
                            "$v8\nPseudoBR %bb.1"));
  checkDiagnostics(createMIRText(RiscVVector, Prefix + "$v10m2 = COPY %0"));
  checkFindingAndFix(
      createMIRText(RiscVVector,
                    "liveins: $v8\n<[%0.sub_vrm1_0]>:vrm2 = COPY $v8"),
      "undefined-lane", "without 'undef'");
}

TEST_CASE("an early-clobber def that overlaps an input is fixed with a copy") {
  checkFindingAndFix(
      createMIRText(
          AArch64, "liveins: $x0, $x1\n<[early-clobber]> $w0 = STXRX $x0, $x1"),
      "early-clobber-overlap", "overlaps the input $x0");
  checkFindingAndFix(
      createMIRText(AArch64, "%0:gpr64common = IMPLICIT_DEF\n<[early-clobber]> "
                             "%0 = STRXpre %0, %0, 8"),
      "early-clobber-overlap", "is also an input");
}

TEST_CASE("a COPY that the target cannot lower is reported") {
  checkFindingAndFix(createMIRText(AArch64, "liveins: $w1\n$x8 = <[COPY]> $w1"),
                     "illegal-copy", "cannot copy $w1 to $x8");
  checkDiagnostics(
      createMIRText(X86, "liveins: $eflags\n$eax = <[COPY]> $eflags"),
      "illegal-copy", "fails on it");
  // One job lowers all of a file's copies first.
  checkDiagnostics(createMIRText("-mtriple=aarch64 -mcpu=cortex-a57",
                                 "liveins: $w1, $x2\n$s0 = COPY $w1\n"
                                 "$x8 = <[COPY]> $w1\n$d1 = COPY $x2"),
                   "illegal-copy", "cannot copy $w1 to $x8");
}

TEST_CASE("an invalid immediate is reported on its operand, also without its "
          "feature") {
  checkDiagnostics(createMIRText(RiscV, "$x10 = SLLI $x0, <[64]>"),
                   "verifier-error", "SLLI does not accept 64");
  checkDiagnostics(createMIRText(RiscV, "$x10 = TH_EXT $x0, <[64]>, <[65]>"),
                   "verifier-error", "accept 64");
  for (const char *Body :
       {"$x0 = SMAXXri $xzr, 500", "$x0 = RDVLI_XI 500, implicit $vg"})
    CHECK(lintText(createMIRText(AArch64, Body),
                   {{"feature-off", "immediate-out-of-range"}})
              .size() == 2);
}

TEST_CASE("a successor's unread live-in does not hide another's read") {
  checkDiagnostics(
      createMIRText(RiscV, "successors: %bb.1, %bb.2\n<[dead]> $x10 = COPY "
                           "$x0\nBEQ $x0, $x0, %bb.2\n"
                           "bb.1:\nliveins: $x10\nPseudoRET\nbb.2:\nliveins: "
                           "$x10\nPseudoRET implicit $x10"),
      "wrong-dead-flag", "live into bb.2");
}
