#include "selectors/embedded/codegen/LoadedModule.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

using namespace llvm;

namespace mirls {

namespace {

struct ErrorCollector : DiagnosticHandler {
  explicit ErrorCollector(std::vector<ParserError> &Errors) : Errors(Errors) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error)
      return true;
    ParserError &Error = Errors.emplace_back();
    if (const auto *ParserDiag = dyn_cast<DiagnosticInfoMIRParser>(&Info)) {
      const SMDiagnostic &Diag = ParserDiag->getDiagnostic();
      Error.Message = Diag.getMessage();
      Error.Column = std::max(Diag.getColumnNo(), 0);
      if (Diag.getLineNo() > 0)
        Error.Line = Diag.getLineNo() - 1;
    } else {
      raw_string_ostream OS(Error.Message);
      DiagnosticPrinterRawOStream Printer(OS);
      Info.print(Printer);
    }
    return true;
  }

  std::vector<ParserError> &Errors;
};

} // namespace

std::unique_ptr<DiagnosticHandler>
createParserErrorCollector(std::vector<ParserError> &Errors) {
  return std::make_unique<ErrorCollector>(Errors);
}

LoadedModule::LoadedModule(const LlcFlags &Flags, const std::string &Text)
    : Ignored(applyFlags(Flags)),
      TheSession(createParserErrorCollector(Errors)) {
  if (TheSession.parseIR(
          {.Name = "<input>", .Text = Text, .ReuseTarget = true}))
    MMI.emplace(&TheSession.getTargetMachine());
}

std::vector<MachineFunction *> LoadedModule::parseFunctions() {
  if (!hasIR())
    return {};
  TheSession.applyFunctionFlags();
  TheSession.getParser()->parseMachineFunctions(TheSession.getModule(), *MMI);

  std::vector<MachineFunction *> Functions;
  for (const Function &F : TheSession.getModule())
    if (MachineFunction *MF = MMI->getMachineFunction(F))
      Functions.push_back(MF);
  sort(Functions, [](const MachineFunction *A, const MachineFunction *B) {
    return A->getFunctionNumber() < B->getFunctionNumber();
  });
  return Functions;
}

} // namespace mirls
