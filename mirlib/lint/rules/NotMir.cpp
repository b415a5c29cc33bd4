#include "mirlib/lint/FileContext.h"

namespace mirls::rules {

/// The start of a file identifies its format; reading only that keeps the check
/// cheap on every edit.
constexpr size_t SampleBytes = 8192;

static StringRef diagnoseEncoding(StringRef Sample) {
  const bool HasWideCharacters =
      Sample.size() >= 4 && !Sample[0] == !Sample[2] &&
      !Sample[1] == !Sample[3] && !Sample[0] != !Sample[1];
  if (Sample.starts_with("\xFF\xFE") || Sample.starts_with("\xFE\xFF") ||
      HasWideCharacters)
    return "this file is in UTF-16, which llc cannot read; save it as UTF-8";
  if (Sample.starts_with("BC\xC0\xDE"))
    return "this is a binary file of LLVM bitcode, not MIR; 'llc "
           "-stop-after=PASS' generates MIR from it";
  return Sample.contains('\0') ? "this is a binary file, not MIR" : "";
}

static StringRef diagnoseOtherLanguage(StringRef Line) {
  if (Line.starts_with("// MIR for ") ||
      Line.starts_with(
          "// WARNING: This output format is intended for human") ||
      (Line.starts_with("fn ") && Line.rtrim().ends_with("{")))
    return "this is Rust's MIR, which shares only its file extension with "
           "LLVM's Machine IR";
  if (Line.starts_with("define ") && Line.contains('@'))
    return "this is LLVM IR, not MIR; 'llc -stop-after=PASS' generates MIR "
           "from it";
  return "";
}

static void checkNotMir(FileContext &C) {
  const Section &FirstSection = C.File.getSections().front();
  StringRef Sample = FirstSection->getText().take_front(SampleBytes);
  if (StringRef Message = diagnoseEncoding(Sample); !Message.empty()) {
    C.reportDiagnostic({}, Message);
    return;
  }
  if (C.File.getLanguage() == Language::Log ||
      llvm::any_of(C.File.getSections(), [](const Section &S) {
        return S->isIR() || S->getYaml().findChild("name") ||
               S->getYaml().findChild("body");
      }))
    return;
  for (Sample.consume_front(ByteOrderMark); !Sample.empty();) {
    const StringRef Line = takeLine(Sample);
    if (StringRef Message = diagnoseOtherLanguage(Line); !Message.empty()) {
      C.reportDiagnostic(FirstSection.getRange(Line), Message);
      return;
    }
  }
}

extern const Rule NotMir = {
    .Name = "not-mir",
    .Group = RuleGroup::Input,
    .Level = Severity::Error,
    .Summary = "The file is not Machine IR in UTF-8, so LLVM cannot parse it.",
    .Details =
        "It also recognizes UTF-16, binary files, bitcode, plain LLVM "
        "IR and Rust's MIR. Nothing else is reported for such a file. IR that "
        "the RUN lines give to llc as IR is linted like a `.ll` file.",
    .Example = "// MIR for `main` after SimplifyCfg\n",
    .CheckInput = checkNotMir};

} // namespace mirls::rules
