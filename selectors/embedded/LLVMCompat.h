// One interface to the APIs that differ between LLVM 22, 23 and 24. Only this
// header and LLVMCompat.cpp test LLVM_VERSION_MAJOR.
#pragma once

#include "mirlib/backend/LlcFlags.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/SMLoc.h"
#include "llvm/Target/TargetMachine.h"

namespace llvm {
class Any;
class FileCheck;
class IRUnitRef;
class MachineModuleInfo;
class PassBuilder;
class SourceMgr;
class TargetPassConfig;
namespace vfs {
class FileSystem;
} // namespace vfs
} // namespace llvm

namespace mirls::compat {

// Target descriptions.

/// Several getters return a pointer in LLVM 22 and a reference since 23.
template <typename T> const T &getReference(const T *Pointer) {
  return *Pointer;
}
template <typename T>
  requires(!std::is_pointer_v<T>)
const T &getReference(const T &Reference) {
  return Reference; // NOLINT(bugprone-return-const-ref-from-parameter)
}

inline const llvm::MCAsmInfo &getAsmInfo(const llvm::TargetMachine &TM) {
  return getReference(TM.getMCAsmInfo());
}
inline const llvm::MCRegisterInfo &
getMCRegisterInfo(const llvm::TargetMachine &TM) {
  return getReference(TM.getMCRegisterInfo());
}
inline const llvm::MCSubtargetInfo &
getMCSubtargetInfo(const llvm::TargetMachine &TM) {
  return getReference(TM.getMCSubtargetInfo());
}

/// Returns a range of `const TargetRegisterClass *`.
inline auto getRegisterClasses(const llvm::TargetRegisterInfo &TRI) {
  return llvm::map_range(
      TRI.regclasses(), [](const auto &Class) { return &getReference(Class); });
}

#if LLVM_VERSION_MAJOR >= 23
/// \p Entry is a SubtargetFeatureKV or a SubtargetSubTypeKV.
const char *getKey(const auto &Entry) { return Entry.key(); }
const char *getDescription(const auto &Entry) { return Entry.desc(); }
#else
const char *getKey(const auto &Entry) { return Entry.Key; }
const char *getDescription(const auto &Entry) { return Entry.Desc; }
#endif

std::string createOperandComment(const llvm::MachineInstr &MI,
                                 unsigned OperandIndex);
bool targetHasFastISel(llvm::MachineFunction &MF);

// llc's command line. Since LLVM 24, most flags are not cl::opts but "library
// options", whose values belong to an LLVMContext.

/// Registers the flags and passes that only some versions of llc have.
void registerLlcExtensions();

/// Like cl::ParseCommandLineOptions, for the contexts and targets that this
/// process creates later.
bool parseCommandLine(ArrayRef<const char *> Argv, StringRef Overview,
                      llvm::raw_ostream &Errors, llvm::vfs::FileSystem &FS);

enum class LibraryOptionStatus { Applied, Unknown, Rejected };
/// Applies a flag that cl::getRegisteredOptions() does not have.
LibraryOptionStatus setLibraryOption(const LlcFlags::Flag &Flag);

struct OptionInfo {
  std::string Name, Help;
  bool RequiresValue;
};
/// Returns every flag of both kinds. May write to standard output.
std::vector<OptionInfo> listOptions();

void applyContextFlags(llvm::LLVMContext &Context);
void applyTargetFlags(llvm::TargetOptions &Options, const llvm::Triple &Triple,
                      StringRef BinutilsVersion);
void setFunctionAttributes(llvm::Function &F, StringRef CPU,
                           StringRef Features);
void setFunctionAttributes(llvm::Module &M, StringRef CPU, StringRef Features);

// The legacy pass manager.

llvm::Pass *createRuntimeLibraryInfoPass(const llvm::TargetMachine &TM,
                                         const llvm::Module &M);
/// Adds the verifier that llc runs after the passes of `-run-pass`, if any.
void addFinalVerifier(llvm::legacy::PassManagerBase &PM,
                      const llvm::TargetPassConfig &Config);
void initializeObjectFileLowering(const llvm::TargetMachine &TM,
                                  llvm::MCContext &Context,
                                  const llvm::Module &M);

// The new pass manager.

/// The IR parameter of a PassInstrumentationCallbacks callback.
#if LLVM_VERSION_MAJOR >= 24
using IRUnit = llvm::IRUnitRef;
#else
using IRUnit = llvm::Any;
#endif
/// Returns null if \p Unit is not a machine function.
llvm::MachineFunction *getMachineFunction(const IRUnit &Unit);

llvm::CGPassBuilderOption getPassBuilderOptions(const llvm::TargetMachine &TM);
llvm::PassBuilder
createPassBuilder(llvm::LLVMContext &Context, llvm::TargetMachine *TM,
                  llvm::PassInstrumentationCallbacks *Callbacks);
void registerRuntimeLibraryAnalysis(llvm::ModuleAnalysisManager &MAM,
                                    const llvm::TargetMachine &TM,
                                    const llvm::Module &M);
/// Returns the names of the `-start-*` and `-stop-*` flags that are set, or an
/// empty string.
std::string
getPipelineLimitReason(const llvm::TargetMachine &TM,
                       llvm::PassInstrumentationCallbacks &Callbacks);
llvm::Error buildCodeGenPipeline(llvm::TargetMachine &TM,
                                 llvm::ModulePassManager &Passes,
                                 llvm::ModuleAnalysisManager &MAM,
                                 llvm::MachineModuleInfo &MMI,
                                 llvm::raw_pwrite_stream &Out,
                                 const llvm::CGPassBuilderOption &Options,
                                 llvm::PassInstrumentationCallbacks &Callbacks);
/// Prints \p Passes and returns true if `-print-pipeline-passes` is set.
bool printPipelineIfRequested(llvm::ModulePassManager &Passes,
                              const llvm::PassBuilder &Builder,
                              llvm::PassInstrumentationCallbacks &Callbacks);

// FileCheck.

struct DirectiveMatch {
  llvm::SMLoc CheckLoc;
  /// The line and column in the input, counted from 1.
  std::pair<unsigned, unsigned> Begin, End;
};
/// Calls FileCheck::checkInput(), and adds its expected matches to \p Matches
/// unless that is null.
bool checkInput(llvm::FileCheck &Checker, llvm::SourceMgr &Sources,
                StringRef Input, std::vector<DirectiveMatch> *Matches);

} // namespace mirls::compat
