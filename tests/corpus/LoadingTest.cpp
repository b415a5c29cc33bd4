// Compares how mirls and LLVM parse LLVM's tests.

#include "mirlib/source/Numbering.h"
#include "mirlib/verify/FileVerifier.h"
#include "mirlib/verify/Recovery.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

static std::string compareRegisters(const Document &Function,
                                    ArrayRef<RegisterOperands> LLVMRegisters) {
  const Numbering Names(Function);
  ArrayRef<const Symbol *> Symbols =
      Names.getSymbols(SymbolKind::VirtualRegister);
  if (Symbols.size() != LLVMRegisters.size())
    return formatv("{0} registers, but LLVM has {1}", Symbols.size(),
                   LLVMRegisters.size());
  for (auto [Register, Expected] : llvm::zip_equal(Symbols, LLVMRegisters)) {
    RegisterOperands Actual;
    for (const Occurrence *Occ : Register->Occurrences)
      if (Occ->isInInstruction())
        (Occ->isDef() ? Actual.Defs : Actual.Uses).push_back(Occ->InstrIndex);
    if (Actual.Defs != Expected.Defs || Actual.Uses != Expected.Uses)
      return "the defs or uses of " + Register->getSpelling() + " differ";
  }
  return "";
}

TEST_CASE("defs and uses of every virtual register equal LLVM's") {
  std::atomic<size_t> NumFunctions = 0, NumRegisters = 0;
  checkEachFile(
      samplePaths(findCorpusFiles(), 16),
      [&](const SourceFile::Ptr &File) -> std::string {
        std::vector<Configuration> Configs =
            getValueOrThrow(getConfigurations(*File, {}));
        if (Configs.empty())
          return "";
        for (const Section &Function : File->getFunctions()) {
          const Excerpt FunctionExcerpt(*File, Function,
                                        Excerpt::VerifyAfterParsing);
          LoadJob Job = FunctionExcerpt.createLoadJob(
              Configs.front().Flags.getLoadFlags());
          Job.ListRegisters = true;
          Job.Functions.back().VerifyAfterParsing = false;
          const LoadResult Result = getTestContext().LLVM->runLoadJob(Job);
          if (!FunctionExcerpt.countInputFunctions(Result.NumCompleted))
            continue;
          ArrayRef<RegisterOperands> LLVMRegisters;
          if (!Result.Functions.empty())
            LLVMRegisters = Result.Functions.back().Registers;
          ++NumFunctions;
          NumRegisters += LLVMRegisters.size();
          if (std::string ErrorMessage =
                  compareRegisters(*Function.Doc, LLVMRegisters);
              !ErrorMessage.empty())
            return Function->getName().str() + ": " + ErrorMessage;
        }
        return "";
      });
  WARN(NumRegisters << " registers in " << NumFunctions << " functions");
  CHECK(NumRegisters > 0);
}

TEST_CASE("errors are found in exactly the files that llc rejects") {
  std::atomic<size_t> NumCompared = 0, NumRejected = 0;
  checkEachFile(
      samplePaths(findCorpusFiles(), 16),
      [&](const SourceFile::Ptr &File) -> std::string {
        llvm::DenseSet<uint64_t> SeenFlagHashes;
        for (const Configuration &Config :
             getValueOrThrow(getConfigurations(*File, {}))) {
          LlcFlags Flags = Config.Flags.getLoadFlags();
          if (!SeenFlagHashes.insert(Flags.getHash()).second)
            continue;
          const VerificationResult Verification =
              verifyWithLLVM(*File, Config, getTestContext());
          std::string MirlsError = Verification.SetupError;
          for (const auto &[Loc, DocumentResult] : Verification.Documents)
            if (!DocumentResult->Errors.empty())
              MirlsError = DocumentResult->Errors.front().formatMessage();

          for (const std::string &Name : llvm::concat<const std::string>(
                   Verification.UnknownFlags, Verification.RejectedFlags))
            Flags.eraseFlag(Name);
          Flags.eraseFlag("pass-remarks-output");
          std::vector<std::string> Arguments = Flags.getArguments();
          llvm::append_values(Arguments, "-run-pass=none", "-o=-",
                              File->getPath());
          const ProcessResult LlcProcess = runLlc(Arguments);
          ++NumCompared;
          // An outdated register class in inline assembly crashes the MIR
          // printer after llc has accepted the input.
          const bool IsAccepted =
              LlcProcess.ExitCode == 0 ||
              StringRef(LlcProcess.Stderr).contains("MIR Printing Pass");
          NumRejected += !IsAccepted;
          if (MirlsError.empty() != IsAccepted)
            return "mirls reports '" + MirlsError + "', llc reports '" +
                   LlcProcess.Stderr.substr(0, 300) + "'";
        }
        return "";
      });
  WARN(NumCompared << " configurations, of which llc rejects " << NumRejected);
  CHECK(NumRejected > 0);
}
