// One module and its TargetMachine, initialized as llc initializes them.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

namespace mirls {

/// For use in a worker, after its flags are set. Pass managers and
/// MachineModuleInfos that use the session must be destroyed before it.
class Session {
public:
  struct Input {
    /// The buffer name in LLVM's diagnostics.
    StringRef Name;
    /// Must outlive the session. LLVM's lexers need its terminating null.
    const std::string &Text;
    bool IsMIR = true;
    /// Whether to reuse the TargetMachine of this worker's previous session.
    /// Only for sessions that run no pass: some passes leave pointers into
    /// their LLVMContext in the TargetMachine.
    bool ReuseTarget = false;
  };

  explicit Session(std::unique_ptr<llvm::DiagnosticHandler> Handler);
  ~Session();

  /// Creates the TargetMachine and parses the IR. On failure, the reason is in
  /// getSetupError(), in getIRError(), or was sent to the diagnostic handler.
  bool parseIR(const Input &Source);
  /// Prints to \p Errors and returns false if the IR is invalid.
  bool verifyIR(llvm::raw_ostream &Errors);
  /// Sets the CPU and feature attributes of the IR functions from the flags.
  void applyFunctionFlags();

  const std::string &getSetupError() const { return SetupError; }
  const llvm::SMDiagnostic &getIRError() const { return IRError; }

  llvm::LLVMContext &getContext() { return Context; }
  llvm::Module &getModule() { return *Module; }
  llvm::TargetMachine &getTargetMachine() { return *Target; }
  /// Returns null unless the input is MIR.
  llvm::MIRParser *getParser() { return Parser.get(); }
  /// Returns the TargetMachine of the session that last parsed IR, or null if
  /// it has been destroyed.
  static std::shared_ptr<const llvm::TargetMachine> getCurrentTargetMachine();

private:
  llvm::LLVMContext Context;
  std::shared_ptr<llvm::TargetMachine> Target;
  std::unique_ptr<llvm::MIRParser> Parser;
  std::unique_ptr<llvm::Module> Module;
  std::string CPU, Features;
  std::string SetupError;
  llvm::SMDiagnostic IRError;
};

/// Creates a TargetMachine for the current flags; uses \p IRTriple if they
/// specify no triple.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createTargetMachine(StringRef IRTriple, StringRef InputName = "<input>");

} // namespace mirls
