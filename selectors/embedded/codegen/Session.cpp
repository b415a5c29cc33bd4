#include "selectors/embedded/codegen/Session.h"
#include "mirlib/support/Search.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/Flags.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace mirls {

static TargetOptions createTargetOptions(const Triple &TheTriple) {
  const LlcOptions &Llc = getLlcOptions();
  TargetOptions Options = codegen::InitTargetOptionsFromCodeGenFlags(TheTriple);
  compat::applyTargetFlags(Options, TheTriple, Llc.BinutilsVersion);
  MCTargetOptions &MC = Options.MCOptions;
  MC.ShowMCEncoding = Llc.ShowEncoding;
  MC.AsmVerbose = Llc.AsmVerbose;
  MC.PreserveAsmComments = Llc.PreserveComments;
  MC.InstPrinterOptions = {Llc.PrinterOptions.begin(),
                           Llc.PrinterOptions.end()};
  MC.SplitDwarfFile = Llc.SplitDwarfFile;
  if (Llc.AsmVariant.getNumOccurrences())
    MC.OutputAsmVariant = Llc.AsmVariant;
  MC.MCUseDwarfDirectory = MCTargetOptions::DefaultDwarfDirectory;
  if (Llc.DwarfDirectory.getNumOccurrences())
    MC.MCUseDwarfDirectory = Llc.DwarfDirectory
                                 ? MCTargetOptions::EnableDwarfDirectory
                                 : MCTargetOptions::DisableDwarfDirectory;
  return Options;
}

static bool isValidBinutilsVersion(StringRef Version) {
  if (Version.empty() || Version == "none")
    return true;
  auto [MajorText, MinorText] = Version.split('.');
  unsigned Major, Minor;
  return to_integer(MajorText, Major, 10) && Major > 0 &&
         (!Version.contains('.') || to_integer(MinorText, Minor, 10));
}

Expected<std::unique_ptr<TargetMachine>>
createTargetMachine(StringRef IRTriple, StringRef InputName) {
  const LlcOptions &Llc = getLlcOptions();
  std::optional<CodeGenOptLevel> Level = CodeGenOpt::parseLevel(Llc.OptLevel);
  if (!Level)
    return createStringError("invalid optimization level.");
  if (!isValidBinutilsVersion(Llc.BinutilsVersion))
    return createStringError(
        "invalid -binutils-version, accepting 'none' or major.minor");

  std::string Name =
      Llc.Triple.empty() ? IRTriple.str() : Triple::normalize(Llc.Triple);
  Triple TheTriple(Name.empty() ? sys::getDefaultTargetTriple() : Name);
  std::string ErrorMessage;
  const llvm::Target *TheTarget = TargetRegistry::lookupTarget(
      codegen::getMArch(), TheTriple, ErrorMessage);
  if (!TheTarget)
    return createStringError(ErrorMessage);

  const TargetOptions Options = createTargetOptions(TheTriple);
  if (Options.XCOFFReadOnlyPointers && !TheTriple.isOSAIX())
    return createStringError(
        "'%s': -mxcoff-roptr option is only supported on AIX",
        InputName.str().c_str());
  if (Options.XCOFFReadOnlyPointers && !Options.DataSections)
    return createStringError(
        "'%s': -mxcoff-roptr option must be used with -data-sections",
        InputName.str().c_str());

  std::unique_ptr<TargetMachine> Target(TheTarget->createTargetMachine(
      TheTriple, codegen::getCPUStr(), codegen::getFeaturesStr(), Options,
      codegen::getExplicitRelocModel(), codegen::getExplicitCodeModel(),
      *Level));
  if (!Target)
    return createStringError("the target has no code generator");
  if (std::optional<uint64_t> Threshold =
          codegen::getExplicitLargeDataThreshold())
    Target->setLargeDataThreshold(*Threshold);
  Target->Options.VerifyArgABICompliance = 0;
  return Target;
}

/// A target's subtargets, with their lowering and legality tables, cost more
/// to build than a typical test does to parse.
static Expected<std::shared_ptr<TargetMachine>>
getSharedTargetMachine(StringRef IRTriple) {
  static auto &TargetsByTriple = *new StringMap<std::shared_ptr<TargetMachine>>;
  std::shared_ptr<TargetMachine> &Target =
      TargetsByTriple[getLlcOptions().Triple.empty() ? IRTriple : ""];
  if (!Target)
    if (Error Err = createTargetMachine(IRTriple).moveInto(Target))
      return Err;
  return Target;
}

/// These two module flags permanently modify a TargetMachine or its subtargets.
static bool hasTargetModuleFlags(StringRef Text) {
  return containsRareSubstring(Text, "!\"target-abi\"") ||
         containsRareSubstring(Text, "!\"Code Model\"");
}

Session::Session(std::unique_ptr<DiagnosticHandler> Handler)
    : CPU(codegen::getCPUStr()), Features(codegen::getFeaturesStr()) {
  compat::applyContextFlags(Context);
  Context.setDiscardValueNames(getLlcOptions().DiscardValueNames);
  Context.setDiagnosticHandler(std::move(Handler));
}

Session::~Session() = default;

static std::weak_ptr<const TargetMachine> CurrentTarget;

std::shared_ptr<const TargetMachine> Session::getCurrentTargetMachine() {
  return CurrentTarget.lock();
}

bool Session::parseIR(const Input &Source) {
  auto SetUpTarget = [&](StringRef IRTriple,
                         StringRef) -> std::optional<std::string> {
    Error Err =
        Source.ReuseTarget && !hasTargetModuleFlags(Source.Text)
            ? getSharedTargetMachine(IRTriple).moveInto(Target)
            : createTargetMachine(IRTriple, Source.Name).moveInto(Target);
    if (Err) {
      SetupError = toString(std::move(Err));
      return std::nullopt;
    }
    return Target->createDataLayout().getStringRepresentation();
  };

  MemoryBufferRef Buffer(Source.Text, Source.Name);
  if (Source.IsMIR) {
    Parser = createMIRParser(
        MemoryBuffer::getMemBuffer(Buffer), Context, [this](Function &Stub) {
          compat::setFunctionAttributes(Stub, CPU, Features);
        });
    Module = Parser ? Parser->parseIRModule(SetUpTarget) : nullptr;
  } else if (const StringRef Text = Buffer.getBuffer();
             Text.size() >= 4 &&
             isBitcode(Text.bytes_begin(), Text.bytes_end())) {
    if (Error Err =
            parseBitcodeFile(Buffer, Context, ParserCallbacks(SetUpTarget))
                .moveInto(Module))
      IRError = SMDiagnostic(Source.Name, SourceMgr::DK_Error,
                             toString(std::move(Err)));
  } else {
    Module = parseAssembly(Buffer, IRError, Context, nullptr, SetUpTarget);
  }
  if (!Module || !Target)
    return false;
  CurrentTarget = Target;

  if (const std::string &Name = getLlcOptions().Triple; !Name.empty())
    Module->setTargetTriple(Triple(Triple::normalize(Name)));
  if (!codegen::getExplicitCodeModel() && Module->getCodeModel())
    Target->setCodeModel(*Module->getCodeModel());
  return true;
}

bool Session::verifyIR(raw_ostream &Errors) {
  return getLlcOptions().DisableVerify || !verifyModule(*Module, &Errors);
}

void Session::applyFunctionFlags() {
  compat::setFunctionAttributes(*Module, CPU, Features);
}

} // namespace mirls
