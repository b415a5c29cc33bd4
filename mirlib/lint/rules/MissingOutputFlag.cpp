#include "mirlib/lint/FileContext.h"

namespace mirls::rules {

static bool isRedirected(const ShellCommand &Command, StringRef Stream) {
  return llvm::any_of(Command.Redirections, [&](const Redirection &R) {
    return StringRef(R.Operator).starts_with(Stream);
  });
}

static void checkMissingOutputFlag(FileContext &C) {
  for (const LlcCommand &Llc : C.File.getTestScript().LlcCommands) {
    // llc deletes its output file when it fails.
    if (Llc.Output || !Llc.ReadsTestFile || Llc.readsStandardInput() ||
        Llc.Flags.getValue("filetype") == "null" ||
        Llc.Shell->expectsFailure() ||
        llvm::any_of(Llc.Inputs, std::not_fn(isTestFile)))
      continue;
    // If stderr is redirected, discard the output so that checks of the
    // diagnostics do not also match the generated code.
    const std::string Flag =
        isRedirected(*Llc.Shell, "2>") ? "-o /dev/null" : "-o -";
    const Range ProgramLoc = Llc.getProgramLoc();
    const bool IsLiteralName =
        C.File.getLine(ProgramLoc.Begin.Line)
            .slice(ProgramLoc.Begin.Column, ProgramLoc.End.Column) == "llc";
    DiagnosticBuilder Builder = C.reportDiagnostic(
        ProgramLoc,
        "without -o, llc writes an output file to the test's directory; add '" +
            Flag + "'");
    if (IsLiteralName)
      Builder.addFix("Add '" + Flag + "'",
                     {{{ProgramLoc.End, ProgramLoc.End}, " " + Flag}},
                     /*IsSafe=*/true);
  }
}

extern const Rule MissingOutputFlag = {
    .Name = "missing-output-flag",
    .Group = RuleGroup::Test,
    .Level = Severity::Warning,
    .Summary =
        "llc has no `-o`, so it writes an output file to the test's directory.",
    .Details = "Safe fix: add `-o -`, or `-o /dev/null` where the errors are "
               "redirected.",
    .Example = "# RUN: llc -mtriple=aarch64 -run-pass=none %s\n",
    .CheckFile = checkMissingOutputFlag};

} // namespace mirls::rules
