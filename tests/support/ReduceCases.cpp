#include "tests/support/ReduceCases.h"
#include "mirlib/refactor/reduce/Candidate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace mirls::test {

/// Returns the flags that make the module call the intrinsic \p Name.
static std::vector<std::string>
getIntrinsicFlags(StringRef Triple, StringRef Name, StringRef Type,
                  StringRef Parameters, StringRef Arguments,
                  StringRef DebugFlag = "-g0") {
  return {
      "--target=" + Triple.str(),       "-DINTRINSIC=\"" + Name.str() + "\"",
      "-DTYPE=" + Type.str(),           "-DPARAMETERS=" + Parameters.str(),
      "-DARGUMENTS=" + Arguments.str(), DebugFlag.str()};
}

const std::vector<ReduceCase> &getReduceCases() {
  static const std::vector<std::string> OrcFlags = getIntrinsicFlags(
      "riscv64", "llvm.riscv.orc.b.i64", "word", "word", "value");
  static const std::vector<ReduceCase> Cases = {
      {"aarch64-crc-debug",
       "cannot select",
       getIntrinsicFlags("aarch64", "llvm.aarch64.crc32x", "int", "int,word",
                         "count,value", "-g"),
       {},
       "Cannot select: intrinsic %llvm.aarch64.crc32x",
       2},
      {"riscv-orc",
       "cannot select",
       OrcFlags,
       {},
       "Cannot select: .* = RISCVISD::ORC_B",
       2},
      {"arm-smuad",
       "cannot select",
       getIntrinsicFlags("thumbv6m-none-eabi", "llvm.arm.smuad", "int",
                         "int,int", "count,value"),
       {},
       "Cannot select: intrinsic %llvm.arm.smuad",
       2},
      {"arm-mov",
       "verifier",
       {"--target=thumbv4t-none-eabi", "-mthumb", "-DALIGNED_ALLOCA"},
       {"-verify-machineinstrs"},
       "Non-flag-setting Thumb1 mov is v6-only",
       4},
      {"aarch64-offset",
       "verifier",
       {"--target=aarch64-linux-gnu", "-DMANY_CLOBBERS"},
       {"-verify-machineinstrs"},
       "Unexpected immediate on load/store",
       2},
      {"riscv-expand",
       "fatal error",
       getIntrinsicFlags("riscv32", "llvm.riscv.aes64ks2", "long long",
                         "long long,long long", "value,count"),
       {},
       "Do not know how to expand the result",
       2},
      {"arm-registers",
       "error",
       {"--target=thumbv6m-none-eabi", "-DMANY_OUTPUTS"},
       {},
       "inline assembly requires more registers",
       2},
      {"riscv-vsetvli",
       "crash",
       getIntrinsicFlags("riscv64", "llvm.riscv.vsetvli.i64", "word",
                         "word,word,word", "value,0,0"),
       {},
       "Running pass 'Early Machine Loop",
       6},
      {"arm-barrier",
       "cannot legalize",
       getIntrinsicFlags("armv7-none-eabi", "llvm.bitreverse.i32", "word",
                         "word", "value"),
       {"-global-isel"},
       "unable to legalize instruction: .* = G_CONSTANT_FOLD_BARRIER",
       2},
      {"riscv-orc-gisel",
       "cannot legalize",
       OrcFlags,
       {"-global-isel"},
       "unable to legalize instruction: .* = G_INTRINSIC .*llvm.riscv.orc.b",
       2},
      {"aarch64-bank",
       "cannot select",
       {"--target=aarch64"},
       {"-run-pass=instruction-select"},
       "cannot select: .* = G_FADD",
       0,
       {"-global-isel", "-stop-before=instruction-select"},
       "%a:gpr(s64) = COPY $sp\n    %r:gpr(s64) = G_FADD %a, %a\n"
       "    $x16 = COPY %r"},
      {"aarch64-copy",
       "verifier",
       {"--target=aarch64"},
       {"-run-pass=postrapseudos", "-verify-machineinstrs"},
       "instruction: .* = MRS",
       0,
       {"-stop-before=postrapseudos"},
       "$w17 = MOVZWi 1, 0\n    $x16 = COPY $w17"},
      {"riscv-copy",
       "crash",
       {"--target=riscv64"},
       {"-run-pass=postrapseudos", "-verify-machineinstrs"},
       "Running pass 'Post-RA pseudo",
       0,
       {"-stop-before=postrapseudos"},
       "$f1_f = FMV_W_X $x0\n    $f0_d = COPY $f1_f"}};
  return Cases;
}

std::string ReduceCase::writeInput(const TempDirectory &Directory) const {
  std::vector<std::string> Command = {"clang-22",
                                      "-O2",
                                      "-ffreestanding",
                                      "-fno-vectorize",
                                      "-fno-slp-vectorize",
                                      "-S",
                                      "-emit-llvm",
                                      "-o",
                                      "-",
                                      MIRLS_SOURCE_DIR
                                      "/tests/reduce-cases/module.c"};
  llvm::append_range(Command, ClangFlags);
  const ProcessResult Clang = runProcess(Command);
  if (Clang.ExitCode)
    throw std::runtime_error(Clang.Stderr);
  const std::string RunLineText =
      "RUN: llc " + llvm::join(LlcFlags, " ") + " %s -o -\n";
  if (FailingMIR.empty())
    return Directory.writeText(Name + ".ll", "; " + RunLineText + Clang.Stdout);

  const std::string MIR = runLlc(MIRFlags, Clang.Stdout).Stdout;
  return Directory.writeText(
      Name + ".mir",
      "# " + RunLineText +
          llvm::Regex("INLINEASM.*PLACEHOLDER.*", llvm::Regex::Newline)
              .sub(FailingMIR, MIR));
}

bool ReduceCase::isReproducedBy(const std::string &Path) const {
  std::vector<std::string> Arguments = LlcFlags;
  llvm::append_values(Arguments, "-disable-symbolication", Path, "-o", "-");
  return llvm::Regex(Pattern).match(runLlc(Arguments).Stderr);
}

size_t countInstructions(StringRef Text, bool IsMIR) {
  const size_t StubCount =
      IsMIR ? Text.count("{\n  entry:\n    unreachable\n  }") : 0;
  return Candidate{SourceFile::parse(IsMIR ? "a.mir" : "a.ll", Text)}
             .countInstructions() -
         StubCount;
}

} // namespace mirls::test
