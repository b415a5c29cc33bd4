// What each of llc's flags affects.
#pragma once

#include "mirlib/backend/LlcFlags.h"

namespace mirls {

/// A flag may be in several classes.
enum class LlcFlagClass {
  SelectsPasses,
  /// Names the first pass to run or its predecessor, in order of precedence.
  SelectsFirstPass,
  /// Takes the names of registered legacy passes.
  TakesPassNames,
  /// In order of precedence.
  SelectsArchitecture,
  SelectsArchitectureOrCPU,
  /// Distinguishes RUN lines in a label, in display order.
  DescribesTarget,
  /// Cannot affect whether a file parses and verifies.
  IrrelevantToLoading,
  /// Only prints or checks, or is overridden by a trace job.
  IrrelevantToTracing,
  /// Only affects how MIR is read, verified or printed.
  MIRInputOutput,
  /// Would interfere with reading a trace from an external llc's output.
  DisruptsExternalTrace,
  /// Configures the optimization remarks file.
  RemarksFile,
  LoadsPlugin,
  /// Implemented in llc's own driver, and not by the embedded backend.
  UnsupportedWhenEmbedded,
  /// Defined by an LLVM library that mirls does not link.
  UnlinkedLibrary,
  RequiresAssertions,
  /// Takes the next argument as its value, whatever that looks like.
  ConsumesNextArgument,

  Last = ConsumesNextArgument
};

/// The flags of \p Class, without dashes. A trailing `*` matches any suffix.
ArrayRef<StringRef> getLlcFlagNames(LlcFlagClass Class);

bool isLlcFlagInClass(StringRef Name, LlcFlagClass Class);

/// Removes every flag of \p Class from \p Flags.
void eraseLlcFlags(LlcFlags &Flags, LlcFlagClass Class);

/// Returns true if \p Name is an llc flag for a feature that no job supports,
/// such as loading a plugin, writing a second file or running Polly.
bool isUnsupportedLlcFlag(StringRef Name);

/// Returns the error message for an invalid value of the flag \p Name.
std::string formatInvalidValueError(StringRef Name);

} // namespace mirls
