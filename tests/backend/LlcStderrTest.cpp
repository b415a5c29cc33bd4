#include "mirlib/backend/LlcStderr.h"
#include "tests/support/Catch.h"
#include <csignal>

using namespace mirls;

TEST_CASE("a verifier report yields its function, banner and fatal error") {
  const StringRef Log = "# After Legalizer\n"
                        "*** Bad machine code: Too few operands ***\n"
                        "- function:    f\n"
                        "LLVM ERROR: Found 1 machine code errors.\n"
                        "Stack dump:\n";
  const LlcStderr Parsed = parseLlcStderr(Log);
  CHECK(Parsed.RejectedFunction.str() == "f");
  CHECK(Parsed.VerifierBanner.str() == "After Legalizer");
  CHECK(Parsed.FatalError.str() == "Found 1 machine code errors.");
  CHECK(findFirstErrorMessage(Log).value_or("").str() == "Too few operands");
  CHECK(!findRejectedFunction("error: x\n").has_value());
}

TEST_CASE("a fatal error is classified by the signal and the exit code") {
  const StringRef Log =
      "LLVM ERROR: x\n2.\tRunning pass 'P' on function '@f'\n";
  const JobFailure Aborted =
      parseFailure(Log, 0, SIGABRT).value_or(JobFailure());
  CHECK(Aborted.Kind == JobFailure::Abort);
  CHECK(Aborted.Message == "x");
  CHECK(parseRunningPass(Aborted.PassContext).Function.str() == "f");
  CHECK(parseFailure(Log, 1, 0).value_or(JobFailure()).Kind ==
        JobFailure::Exit);
  CHECK(!parseFailure(Log, 0, 0).has_value());
  CHECK(!parseFailure("# CHECK: LLVM ERROR: x\n", 1, 0).has_value());
}

TEST_CASE("a crash has the message of its assertion or llvm_unreachable") {
  auto GetMessage = [](StringRef Log) {
    return parseFailure(Log, 0, SIGABRT)
        .value_or(JobFailure{.Message = "none"})
        .Message;
  };
  CHECK(GetMessage("llc: a.cpp:1: Assertion `x' failed.\n") ==
        "Assertion `x' failed");
  CHECK(GetMessage("bad copy\nUNREACHABLE executed at a.cpp:1!\n") ==
        "bad copy UNREACHABLE executed at a.cpp:1!");
  CHECK(GetMessage("Stack dump:\n").empty());
}

TEST_CASE("parser errors have 0-based locations, if llc prints any") {
  const std::vector<ParserError> Errors =
      parseParserErrors("error: a.mir:3:5: first\nerror: YAML:1:2: second\n"
                        "error: a.mir: third\nerror: b.mir:1:1: other input\n",
                        "a.mir");
  REQUIRE(Errors.size() == 3);
  CHECK(Errors[0].Line.value_or(0) == 2);
  CHECK(Errors[0].Column == 4);
  CHECK(Errors[1].Message == "second");
  CHECK(!Errors[2].Line.has_value());
  CHECK(Errors[2].Message == "third");
}

TEST_CASE("only a complete error location is consumed") {
  StringRef Message = stripErrorPrefixes("llc: error: llc: a.ll:3:5: error: x");
  CHECK(
      consumeErrorLocation(Message, "a.ll").value_or(ErrorLocation()).Column ==
      5);
  CHECK(Message.str() == ": error: x");
  Message = "a.ll:3: x";
  CHECK(!consumeErrorLocation(Message, "a.ll").has_value());
  CHECK(Message.str() == "a.ll:3: x");
}

TEST_CASE("load errors include the IR verifier's log and an invalid target") {
  LoadResult Result;
  parseLoadErrors("bad phi\nllc: error: 'a': input module cannot be verified\n"
                  "llc: error: invalid target 'x'.\n",
                  "a", Result);
  CHECK(Result.IRVerifierLog == "bad phi\n");
  CHECK(Result.SetupError == "invalid target 'x'.");
}

TEST_CASE("unknown flags are distinguished from invalid values") {
  const StringRef Log = "llc: Unknown command line argument '--foo=1'.\n"
                        "llc: Did you mean '--fo'?\n"
                        "llc: for the --filetype option: Cannot find option\n";
  const std::vector<FlagError> Errors = parseFlagErrors(Log);
  REQUIRE(Errors.size() == 2);
  CHECK(Errors[0].Name.str() == "foo");
  CHECK(Errors[0].IsUnknown);
  CHECK(Errors[1].Name.str() == "filetype");
  CHECK(!Errors[1].IsUnknown);
  CHECK(reportsErrorBeforeOpeningOutput(Log));
  CHECK(!reportsErrorWithoutCleanup(Log));
}

TEST_CASE("remarks, dump banners and subtarget warnings share a log") {
  const StringRef Log =
      "'x' is not a recognized processor for this target (ignoring processor)\n"
      "*** IR Dump After Verifier (verify) ***\n"
      "# *** IR Dump After Legalizer (legalizer) ***:\n"
      "remark: a.ll:7:2: cannot select: G_ADD\n";
  const std::vector<LlcRemark> Remarks = parseRemarks(Log);
  REQUIRE(Remarks.size() == 1);
  CHECK(Remarks[0].Location.Line == 7);
  CHECK(Remarks[0].Location.Column == 2);
  CHECK(Remarks[0].Message.str() == "cannot select: G_ADD");
  CHECK(findSubtargetWarnings(Log).size() == 1);
  CHECK(reportsUnknownCPU(Log));
}

TEST_CASE("a line quoted from the input is not an open failure") {
  CHECK(reportsOpenFailure("error: a: Permission denied\n", ""));
  CHECK(!reportsOpenFailure("; Permission denied\n", "; Permission denied\n"));
}

TEST_CASE("the crash report is found at the end of a log") {
  CHECK(findCrashReport("LLVM ERROR: x\nPLEASE submit a bug\nStack dump:\n") ==
        14);
  CHECK(findCrashReport("error: x\n") == 9);
}
