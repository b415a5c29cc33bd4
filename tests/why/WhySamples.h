// One input for each of five source files of LLVM that builds an instruction.
#pragma once

#include "tests/support/Catch.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

namespace mirls::test {

struct WhySample {
  std::string FileName, Text;
  /// The flags with which llc builds the instruction.
  std::vector<std::string> LlcFlags;
  /// The arguments of `why` that select the instruction.
  std::vector<std::string> WhyArguments;
  /// A function on the instruction's stack, and the file that defines it.
  std::string Builder, BuilderFile;
};

inline constexpr const char *WideConstantMIR =
    R"(# RUN: llc -mtriple=aarch64 -run-pass=aarch64-expand-pseudo -o - %s
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    $x0 = MOVi64imm 20015998343868
    RET_ReallyLR implicit $x0
)";

inline constexpr const char *CompareAndFreezeIR =
    R"(; RUN: llc -mtriple=armv7-linux-gnueabihf -O0 -fast-isel < %s
define i32 @f(i32 %a, i32 %b) {
  %frozen = freeze i32 %a
  %less = icmp slt i32 %frozen, %b
  %result = zext i1 %less to i32
  ret i32 %result
}
)";

inline constexpr const char *LargeThumbFrameMIR =
    R"(# RUN: llc -mtriple=thumbv6m-none-eabi -start-before=prologepilog -o - %s
---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 4, alignment: 4 }
  - { id: 1, size: 4000, alignment: 4 }
body: |
  bb.0:
    $r0 = tADDframe %stack.0, 0, implicit-def dead $cpsr
    tBX_RET 14, $noreg, implicit $r0
)";

inline constexpr const char *RiscVConstantMIR =
    R"(# RUN: llc -mtriple=riscv64 -run-pass=instruction-select -o - %s
---
name: f
legalized: true
regBankSelected: true
tracksRegLiveness: true
body: |
  bb.0:
    %0:gprb(s64) = G_CONSTANT i64 305419896
    $x10 = COPY %0
    PseudoRET implicit $x10
)";

inline std::vector<WhySample> getWhySamples() {
  const std::vector<std::string> FastISelFlags = {
      "-mtriple=armv7-linux-gnueabihf", "-O0", "-fast-isel"};
  return {{"a.ll:4",
           CompareAndFreezeIR,
           FastISelFlags,
           {"--match=cmp"},
           "ARMFastISel::ARMEmitCmp",
           "ARMFastISel.cpp"},
          {"a.ll:3",
           CompareAndFreezeIR,
           FastISelFlags,
           {"--selector=fastisel", "--to=selected"},
           "llvm::FastISel::selectFreeze",
           "FastISel.cpp"},
          {"a.mir:10",
           respellPasses(LargeThumbFrameMIR),
           {"-mtriple=thumbv6m-none-eabi",
            respellPasses("-start-before=prologepilog")},
           {"--match=add"},
           "llvm::ThumbRegisterInfo::rewriteFrameIndex",
           "ThumbRegisterInfo.cpp"},
          {"a.mir:9",
           RiscVConstantMIR,
           {"-mtriple=riscv64", "-run-pass=instruction-select"},
           {"--match=lui"},
           "RISCVInstructionSelector::materializeImm",
           "RISCVInstructionSelector.cpp"},
          {"a.mir:7",
           WideConstantMIR,
           {"-mtriple=aarch64", "-run-pass=aarch64-expand-pseudo"},
           {"--match=movk"},
           "expandMOVImm",
           "AArch64ExpandPseudoInsts.cpp"}};
}

/// Runs `mirls why` on \p Text, in a file named as in \p FileAndLine.
inline ProcessResult runWhy(StringRef Text, StringRef FileAndLine,
                            std::vector<std::string> Arguments = {}) {
  const TempDirectory Directory;
  Directory.writeText(FileAndLine.split(':').first, Text);
  Arguments.insert(Arguments.begin(), {"why", Directory.getPath(FileAndLine)});
  return runMirls(std::move(Arguments));
}

inline Json runWhyAsJson(StringRef Text, StringRef FileAndLine,
                         std::vector<std::string> Arguments = {}) {
  Arguments.emplace_back("--format=json");
  const ProcessResult Result = runWhy(Text, FileAndLine, std::move(Arguments));
  INFO(Result.Stderr);
  REQUIRE(Result.ExitCode == 0);
  return Json::parse(Result.Stdout);
}

/// Returns the first entry's stack that has Sample.Builder. \p Llc may be
/// empty.
inline Json getBuilderStack(const WhySample &Sample, StringRef Llc = "") {
  std::vector<std::string> Arguments = Sample.WhyArguments;
  if (!Llc.empty())
    Arguments.push_back("--llc=" + Llc.str());
  const Json Entries = runWhyAsJson(Sample.Text, Sample.FileName, Arguments);
  for (const Json &Step : Entries.at(0).at("history"))
    if (const Json Stack = Step.value("stack", Json());
        Stack.dump().contains(Sample.Builder + '"'))
      return Stack;
  FAIL("no stack has " << Sample.Builder << ": " << Entries.dump());
  return {};
}

} // namespace mirls::test
