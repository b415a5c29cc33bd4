// The job that parses and verifies MIR, as `llc -run-pass=none` does.
#pragma once

#include "mirlib/backend/InstrWarning.h"
#include "mirlib/backend/JobFailure.h"
#include "mirlib/backend/LlcFlags.h"
#include <chrono>

namespace mirls {

struct ParserError {
  /// The zero-based line in the job's text, or std::nullopt if LLVM reports no
  /// location.
  std::optional<uint32_t> Line;
  uint32_t Column = 0;
  std::string Message;
};

struct LoadJob {
  struct Function {
    /// The zero-based line of Text on which the function's document starts.
    uint32_t FirstLine = 0;
    /// The MIR parser aborts on the first verifier error, but does not verify a
    /// function with `failedISel: true`. True if Text sets that property only
    /// to defer verification.
    bool VerifyAfterParsing = false;
  };

  LlcFlags Flags;
  /// A whole MIR file.
  std::string Text;
  std::vector<Function> Functions;
  bool VerifyIR = false;
  /// If true, the job populates LoadedFunction::Warnings.
  bool CheckEncodings = false;
  /// If true, the job populates LoadedFunction::Registers.
  bool ListRegisters = false;
  std::chrono::milliseconds Timeout{};

  /// Returns the number of leading functions that are known to have been parsed
  /// before \p Errors occurred.
  size_t countParsedFunctions(ArrayRef<ParserError> Errors) const;
};

/// The indexes of the instructions that define and use a virtual register, with
/// one entry per operand.
struct RegisterOperands {
  std::vector<uint32_t> Defs, Uses;
};

struct LoadedFunction {
  /// An index into LoadJob::Functions.
  uint32_t FunctionIndex = 0;
  std::vector<InstrWarning> Warnings;
  /// Indexed by LLVM's virtual register number.
  std::vector<RegisterOperands> Registers;
};

struct LoadResult {
  /// The flags that this LLVM does not recognize. The job ignored them.
  std::vector<std::string> UnknownFlags;
  /// The flags with invalid values. The job ignored them.
  std::vector<std::string> RejectedFlags;
  /// The error message if the target could not be created.
  std::string SetupError;
  /// The errors that stopped the parser. There are several only if they have no
  /// location.
  std::vector<ParserError> Errors;
  /// The output of the IR verifier.
  std::string IRVerifierLog;
  /// The number of leading functions that were parsed and verified.
  uint32_t NumCompleted = 0;
  /// The output of the machine verifier, up to any failure.
  std::string VerifierLog;
  /// Contains only the functions that have warnings or registers to report.
  std::vector<LoadedFunction> Functions;
  std::optional<JobFailure> Failure;
};

} // namespace mirls
