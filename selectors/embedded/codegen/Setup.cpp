#include "selectors/embedded/codegen/Setup.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/Flags.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/LinkAllAsmWriterComponents.h"
#include "llvm/CodeGen/LinkAllCodegenComponents.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

/// The zygote may be a fork of a process that has parsed mirls's own options.
static void restoreLlcCommandLine() {
  struct SubCommandAccess : cl::SubCommand {
    using SubCommand::unregisterSubCommand;
  };
  for (cl::SubCommand *Command : to_vector(cl::getRegisteredSubcommands()))
    if (!Command->getName().empty())
      (Command->*&SubCommandAccess::unregisterSubCommand)();

  cl::SetVersionPrinter(nullptr);
  cl::AddExtraVersionPrinter(sys::printDefaultTargetAndDetectedCPU);
  cl::AddExtraVersionPrinter(TargetRegistry::printRegisteredTargetsForVersion);

  // Sets the program name that LLVM's messages about flags start with.
  const char *Program = "llc";
  cl::ParseCommandLineOptions(1, &Program, "", &nulls());
}

void mirls::setUpLLVM() {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  InitializeAllDisassemblers();

  // The passes that llc accepts by name, in addition to those that the targets
  // register.
  for (auto *RegisterPasses :
       {initializeCore, initializeCodeGen, initializeScalarOpts,
        initializeVectorization, initializeTransformUtils,
        initializeLowerIntrinsicsPass, initializeExpandReductionsPass,
        initializeHardwareLoopsLegacyPass, initializeScavengerTestPass,
        initializePostInlineEntryExitInstrumenterPass,
        initializeUnreachableBlockElimLegacyPassPass,
        initializeReplaceWithVeclibLegacyPass})
    RegisterPasses(*PassRegistry::getPassRegistry());

  static codegen::RegisterCodeGenFlags CodeGenFlags;
  compat::registerLlcExtensions();
  getLlcOptions();
  restoreLlcCommandLine();
}
