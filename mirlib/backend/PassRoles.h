// The passes that mirls treats specially, and how each LLVM version names them.
#pragma once

#include "mirlib/support/LLVM.h"

namespace mirls {

struct PassName;

/// A pass may have several roles, and a role several passes.
enum class PassRole {
  // Single passes, in pipeline order.
  PreISelIntrinsicLowering,
  IRTranslator,
  Legalizer,
  RegBankSelect,
  InstructionSelect,
  FinalizeISel,
  PeepholeOptimizer,
  ProcessImplicitDefs,
  PHIElimination,
  TwoAddressInstruction,
  LiveIntervals,
  PrologEpilogInserter,
  CopyPropagation,
  /// Lowers COPY and the other target-independent pseudos.
  CopyLowering,
  LiveDebugValues,
  MachineOutliner,
  MachineVerifier,
  /// Dumps the function to stderr. It is in no pipeline.
  MachinePrinter,

  // Groups of passes.
  /// A target's SelectionDAG or FastISel selector, or FinalizeISel.
  DAGSelection,
  /// Replaces virtual registers with physical registers.
  RegisterRewriting,
  PseudoExpansion,
  AsmPrinter,
  /// An IR or MIR outliner. Also matches a -passes pipeline that contains one.
  Outlining,
  /// Adds, checks or strips synthetic debug information.
  Debugify,
  /// Runs in the default pipeline only to emit diagnostics.
  DiagnosticsOnly,
  /// A RUN line with only such passes tests the MIR parser and printer.
  NoOp,

  Last = NoOp
};

/// The names of the passes with \p Role, the LLVM 22 spelling first. A leading
/// or trailing `*` matches any text.
ArrayRef<StringRef> getPassSpellings(PassRole Role);

/// The name of \p Role's pass in LLVM 22, as -run-pass takes it. \p Role must
/// be a single pass, not a group. findPassName() returns the name in the LLVM
/// in use.
StringRef getPassName(PassRole Role);

/// Whether \p Pass matches a spelling of \p Role, ignoring hyphens.
bool hasPassRole(StringRef Pass, PassRole Role);
/// Also matches the title of \p Pass, so it recognizes a renamed pass.
bool hasPassRole(const PassName &Pass, PassRole Role);

/// Whether \p Pass reads LLVM IR and creates MIR.
bool isIRToMIRPass(StringRef Pass);

} // namespace mirls
