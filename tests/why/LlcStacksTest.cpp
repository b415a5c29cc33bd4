// The comparisons with gdb need an unstripped llc, in MIRLS_DEBUG_LLC.

#include "selectors/sandbox/CallTracer.h"
#include "selectors/sandbox/ConfinedProgram.h"
#include "selectors/sandbox/Symbolizer.h"
#include "tests/support/Fixture.h"
#include "tests/why/WhySamples.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace mirls::test {

TEST_CASE("a traced program's calls are reported with their stacks") {
  const StringRef Names[] = {"_ZN5mirls10getVersionEv"};
  std::vector<TracedCall> Calls;
  CallTracer Tracer{
      .MangledNames = Names,
      .StartFunction = "main",
      .MaxStackDepth = 64,
      .OnStart = [] {},
      .OnCall = [&](const TracedCall &Call) { Calls.push_back(Call); }};
  ProgramInvocation Invocation;
  Invocation.Program = "/bin/sh";
  Invocation.Arguments = {"-c", "echo note >&2; exec \"$0\" --version",
                          MIRLS_PROGRAM};
  Invocation.ReadablePaths = {"/"};
  Invocation.Timeout = std::chrono::seconds(30);
  Invocation.Tracer = &Tracer;
  const ProgramResult Result = getValueOrThrow(runConfinedProgram(Invocation));
  CHECK(Result.ExitCode == 0);
  CHECK(Result.Stdout.starts_with("mirls "));
  REQUIRE(Calls.size() == 1);
  CHECK(Calls[0].StderrSize == StringRef("note\n").size());
  std::string Functions;
  for (const auto &Frames : symbolizeCodeAddresses(Calls[0].Stack))
    for (const StackFrame &Frame : Frames)
      Functions += Frame.Function + " ";
  CHECK(Functions.starts_with("mirls::printVersion "));
  CHECK_CONTAINS(Functions, " mirls::runDriver ");
}

TEST_CASE("a traced program is still confined and still times out") {
  const TempDirectory Directory;
  CallTracer Tracer;
  ProgramInvocation Invocation;
  Invocation.Program = "/bin/sh";
  Invocation.Arguments = {"-c", "echo text >\"$0\"; while :; do :; done",
                          Directory.getPath("output")};
  Invocation.Timeout = std::chrono::milliseconds(100);
  Invocation.Tracer = &Tracer;
  CHECK(getValueOrThrow(runConfinedProgram(Invocation)).TimedOut);
  CHECK_FALSE(llvm::sys::fs::exists(Directory.getPath("output")));
}

TEST_CASE("an llc gives either stacks, or the history and one line of reason") {
  const ProcessResult Result =
      runWhy(WideConstantMIR, "a.mir:7", {"--llc", MIRLS_LLC, "--format=json"});
  CHECK(Result.ExitCode == 0);
  const Json Step = Json::parse(Result.Stdout).at(1)["history"].at(0);
  CHECK(Step["text"] == "$x0 = MOVKXi $x0, 22136, 16");
  CHECK(StringRef(Result.Stderr).count('\n') == !Step.contains("stack"));
  if (!Step.contains("stack"))
    CHECK_CONTAINS(Result.Stderr, "is stripped of its function names");
}

/// Returns the `file:line` in gdb's \p Frame, or else its function's name.
static std::string getGdbFrameKey(StringRef Frame) {
  if (Frame.contains(" at "))
    return Frame.rsplit(" at ").second.str();
  StringRef Name = Frame.split(" in ").second;
  Name.consume_front("(anonymous namespace)::");
  return Name.split('(').first.str();
}

/// Returns one line for each instruction that \p Llc creates, with the key of
/// each frame, followed by a space.
static std::string getGdbStacks(const std::string &Llc,
                                const WhySample &Sample) {
  const TempDirectory Directory;
  std::vector<std::string> Command = {
      llvm::sys::findProgramByName("gdb").get(),
      "-nx",
      "-batch",
      "-x",
      Directory.writeText("script",
                          "set width 0\nset breakpoint pending on\n"
                          "break llvm::MachineFunction::CreateMachineInstr\n"
                          "commands\nbacktrace\ncontinue\nend\nrun\n"),
      "--args",
      Llc,
      "-o=/dev/null",
      Directory.writeText(StringRef(Sample.FileName).split(':').first,
                          Sample.Text)};
  llvm::append_range(Command, Sample.LlcFlags);
  const ProcessResult Gdb = runProcess(Command, "", 600);
  std::string Stacks;
  for (StringRef Line : llvm::split(Gdb.Stdout, '\n'))
    if (Line.starts_with("#"))
      Stacks +=
          (Line.starts_with("#0 ") ? "\n" : "") + getGdbFrameKey(Line) + " ";
  return Stacks;
}

TEST_CASE("the stacks of an unstripped llc equal gdb's") {
  const char *Llc = getenv("MIRLS_DEBUG_LLC");
  if (!Llc) {
    WARN("skipped: MIRLS_DEBUG_LLC is not set");
    return;
  }
  for (const WhySample &Sample : getWhySamples()) {
    const Json Stack = getBuilderStack(Sample, Llc);
    INFO(Stack.dump());
    std::string Keys;
    for (const Json &Frame : Stack)
      Keys += (Frame["file"].is_null() ? Frame["function"].get<std::string>()
                                       : Frame["file"].get<std::string>() +
                                             ":" + Frame["line"].dump()) +
              " ";
    CHECK_CONTAINS(getGdbStacks(Llc, Sample), Keys);
    if (Stack[0]["file"].is_null())
      continue;
    CHECK_CONTAINS(Keys, "/" + Sample.BuilderFile + ":");

    // The embedded LLVM lacks only the frames that it inlined.
    auto Remaining = Stack.begin();
    for (const Json &Frame : getBuilderStack(Sample)) {
      Remaining = std::find_if(Remaining, Stack.end(), [&](const Json &Other) {
        return Other["function"] == Frame["function"];
      });
      INFO(Frame.dump());
      REQUIRE(Remaining != Stack.end());
    }
  }
}

} // namespace mirls::test
