#include "mirlib/query/InputFile.h"
#include "mirlib/backend/Bitcode.h"
#include "mirlib/support/Files.h"
#include "mirlib/support/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace mirls {

/// Darwin targets put a wrapper header before the bitcode.
static bool hasBitcodeMagic(StringRef Bytes) {
  return Bytes.starts_with("BC\xC0\xDE") ||
         Bytes.starts_with("\xDE\xC0\x17\x0B");
}

bool mayBeBitcodeFile(StringRef Path) {
  // A pipe can be read only once.
  if (!llvm::sys::fs::is_regular_file(Path))
    return Path == "-" || !llvm::sys::fs::is_directory(Path);
  constexpr size_t MagicSize = 4;
  const auto Header = llvm::MemoryBuffer::getFileSlice(Path, MagicSize, 0);
  return Header && hasBitcodeMagic((*Header)->getBuffer());
}

/// Quotes \p Word for a POSIX shell, unless it needs no quotes.
static std::string quoteShellWord(StringRef Word) {
  if (llvm::all_of(Word, [](char C) {
        return llvm::isAlnum(C) || StringRef("+-./=_").contains(C);
      }))
    return Word.str();
  return "'" + llvm::join(llvm::split(Word, '\''), "'\\''") + "'";
}

/// Fails if the extension of \p Path is that of a C or C++ file.
static llvm::Error rejectClangInput(StringRef Path, StringRef Triple) {
  const StringRef Extension = llvm::sys::path::extension(Path);
  const bool IsCxx = llvm::is_contained({".cc", ".cpp", ".cxx"}, Extension);
  if (Extension != ".c" && !IsCxx)
    return llvm::Error::success();
  return llvm::createStringError(formatv(
      "{0}: this is {1} source, not LLVM IR; generate the IR with: {2}{3} -O2 "
      "-g -S -emit-llvm {4} -o {5}",
      Path, IsCxx ? "C++" : "C", IsCxx ? "clang++" : "clang",
      Triple.empty() ? "" : " " + quoteShellWord("--target=" + Triple.str()),
      quoteShellWord(Path),
      quoteShellWord(Path.drop_back(Extension.size()).str() + ".ll")));
}

llvm::Expected<SourceFile::Ptr> readInputFile(StringRef Path,
                                              const AnalysisContext &Ctx) {
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  const StringRef Bytes = (*Buffer)->getBuffer();
  if (!hasBitcodeMagic(Bytes) || !Ctx.LLVM) {
    if (llvm::Error Err = rejectClangInput(Path, Ctx.UserOverrides.Triple))
      return Err;
    return SourceFile::parse(Path.str(), Bytes);
  }

  const DisassemblyResult Result = Ctx.LLVM->disassembleBitcode(Bytes);
  if (Result.Failure || !Result.InputError.empty())
    return llvm::createStringError(formatv(
        "{0}: cannot read the bitcode: {1}", Path,
        Result.Failure ? Result.Failure->formatMessage() : Result.InputError));
  if (Result.Text.size() > limits::MaxFileBytes)
    return llvm::createStringError(
        formatv("{0}: its IR text is larger than the limit of {1} MiB", Path,
                limits::MaxFileBytes / limits::MiB));
  return SourceFile::parseDisassembly(Path.str(), Result.Text);
}

} // namespace mirls
