// Builds small inputs, and expands the instruction at their cursor.
#pragma once

#include "mirlib/ide/ExpansionText.h"
#include "mirlib/ide/Explanation.h"
#include "tests/expand/LlcComparison.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"

namespace mirls::test {

inline std::string runReferenceLlc(const Fixture &Input, const PassPlan &Plan) {
  std::string Text = Input.Text;
  for (const LlcFlags &Flags : Plan.getLlcCommands()) {
    std::vector<std::string> Arguments = Flags.getArguments();
    Arguments.emplace_back(
        Input.File->getLanguage() == Language::IR ? "-x=ir" : "-x=mir");
    const ProcessResult LlcProcess = runLlc(Arguments, Text);
    INFO(LlcProcess.Stderr);
    REQUIRE(LlcProcess.ExitCode == 0);
    Text = LlcProcess.Stdout;
  }
  return Text;
}

/// Returns the expansion of the instruction at the cursor, or the reason that
/// it has none. Also compares the whole function with the output of the llc
/// executable.
inline std::string
expandAtCursor(const std::string &AnnotatedText,
               const TraceRequest &Request = {},
               std::optional<Origin> OriginOverride = std::nullopt) {
  const Fixture Input(AnnotatedText,
                      AnnotatedText.front() == ';' ? "test.ll" : "test.mir");
  const SourceFile &File = *Input.File;
  const Configuration Config = getValueOrThrow(getFirstConfiguration(File, {}));
  const FunctionHandle Function =
      findFunctionAtLine(File, Input.Cursor.Line, false).value();
  const Expansion Exp =
      expandFunction(File, Function, Config, Request, getTestContext());
  const FunctionTrace &Trace = *Exp.Trace;
  if (Trace.FatalError)
    return explainTraceError(File, Exp, *Trace.FatalError, Config,
                             getTestContext())
        .Message;
  CHECK(compareWithLlcOutput(Exp, runReferenceLlc(Input, Exp.Plan)) == "");

  const Listing &FinalListing = *Trace.Steps.back().Code;
  const Origin SourceOrigin =
      OriginOverride.value_or(Function.findInstructionAt(Input.Cursor).value());
  std::vector<std::string> Lines =
      formatDerivedInstrs(Trace, FinalListing, SourceOrigin);
  if (Lines.empty())
    Lines.push_back(describeRemoval(Exp, FinalListing, SourceOrigin));
  if (isSourceInstr(SourceOrigin) &&
      Trace.FastISelFallbacks.contains(SourceOrigin))
    Lines.insert(Lines.begin(), describeFallback(Exp, SourceOrigin));
  return llvm::join(Lines, "\n");
}

/// Returns the opcodes of \p Instructions, separated by spaces.
inline std::string getOpcodes(const std::string &Instructions) {
  const Body ParsedBody = parseBody(Instructions);
  return llvm::join(
      llvm::map_range(ParsedBody.Instructions,
                      [](const Instruction &I) { return I.Opcode; }),
      " ");
}

inline std::string createIRText(StringRef Flags, StringRef Signature,
                                StringRef Body) {
  return ("; RUN: llc " + Flags + " < %s\ndefine " + Signature + " {\n" + Body +
          "\n}\ndeclare i32 @g(i32)\n")
      .str();
}

/// Creates a function with \p Body between a COPY from \p Register and a COPY
/// to it.
inline std::string createGenericMIR(StringRef Flags, StringRef Register,
                                    StringRef Type, StringRef Body,
                                    StringRef ReturnText) {
  return createMIRText(Flags,
                       formatv("liveins: {0}\n%7:_({1}) = COPY {0}\n{2}\n"
                               "{0} = COPY %r\n{3} implicit {0}",
                               Register, Type, Body, ReturnText)
                           .str());
}

inline std::string createRV64MIR(StringRef Features, StringRef Body) {
  return createGenericMIR("-mtriple=riscv64 " + Features.str(), "$x10", "s64",
                          Body, "PseudoRET");
}
inline std::string createAArch64MIR(StringRef Body) {
  return createGenericMIR("-mtriple=aarch64", "$x0", "s64", Body,
                          "RET_ReallyLR");
}

inline const TraceRequest SelectedRequest{Stage::Selected},
    FrameRequest{Stage::Frame}, ExpandedRequest{Stage::Expanded},
    AsmRequest{Stage::Asm};

} // namespace mirls::test
