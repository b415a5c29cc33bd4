#include "selectors/embedded/suspects/Reassembler.h"
#include "selectors/embedded/LLVMCompat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirls {

std::vector<EncodedLine> readEncodedLines(StringRef Assembly,
                                          StringRef CommentMarker) {
  std::vector<EncodedLine> Lines;
  EncodedLine Current;
  bool IsInlineAsm = false;
  uint32_t Index = 0;
  for (StringRef Line : split(Assembly, '\n')) {
    if (StringRef Comment = Line.trim(); Comment.consume_front(CommentMarker)) {
      if (Comment.ltrim() == "APP" || Comment.ends_with("InlineAsm Start"))
        IsInlineAsm = true;
      else if (Comment.ltrim() == "NO_APP" ||
               Comment.ends_with("InlineAsm End"))
        IsInlineAsm = false;
    } else {
      Current = {Index, Line};
    }
    // If an instruction has other comments, its encoding is on a later line.
    Current.Encoding = Line.split(" encoding: ").second.trim();
    if (Current.Encoding.size() > strlen("[]") && !IsInlineAsm)
      Lines.push_back(Current);
    ++Index;
  }
  return Lines;
}

namespace {

/// Records what the assembler makes of each line of a buffer.
class EncodingStreamer : public MCStreamer {
public:
  struct LineResult {
    SmallString<16> Bytes;
    std::string Error;
  };

  EncodingStreamer(const MachineFunction &MF, SourceMgr &Sources,
                   size_t LineCount)
      : MCStreamer(MF.getContext()), Results(LineCount), Sources(Sources),
        Encoder(MF.getTarget().getTarget().createMCCodeEmitter(
            *MF.getTarget().getMCInstrInfo(), MF.getContext())) {
    Sources.setDiagHandler(recordError, this);
  }

  void emitInstruction(const MCInst &Inst,
                       const MCSubtargetInfo &STI) override {
    SmallVector<MCFixup, 2> Fixups;
    if (LineResult *Result = findResult(Inst.getLoc()); Result && Encoder)
      Encoder->encodeInstruction(Inst, Result->Bytes, Fixups, STI);
  }
  void emitLabel(MCSymbol *, SMLoc) override {}
  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}

  std::vector<LineResult> Results;

private:
  LineResult *findResult(SMLoc Loc) {
    const size_t Line =
        Sources.FindBufferContainingLoc(Loc) ? Sources.FindLineNumber(Loc) : 0;
    return Line && Line <= Results.size() ? &Results[Line - 1] : nullptr;
  }

  static void recordError(const SMDiagnostic &Diag, void *Streamer) {
    LineResult *Result =
        static_cast<EncodingStreamer *>(Streamer)->findResult(Diag.getLoc());
    if (!Result)
      return;
    if (Diag.getKind() == SourceMgr::DK_Error && Result->Error.empty())
      Result->Error = Diag.getMessage();
    // The first note completes a message such as "any one of these would fix
    // this:".
    else if (StringRef(Result->Error).ends_with(":"))
      Result->Error += " " + Diag.getMessage().str();
  }

  SourceMgr &Sources;
  std::unique_ptr<MCCodeEmitter> Encoder;
};

} // namespace

/// LLVM 23 removes the last parameter.
static MCTargetAsmParser *createTargetParser(const auto &Target,
                                             const MachineFunction &MF,
                                             MCAsmParser &Parser) {
  const MCInstrInfo &MII = *MF.getTarget().getMCInstrInfo();
  if constexpr (requires {
                  Target.createMCAsmParser(MF.getSubtarget(), Parser, MII);
                })
    return Target.createMCAsmParser(MF.getSubtarget(), Parser, MII);
  else
    return Target.createMCAsmParser(MF.getSubtarget(), Parser, MII,
                                    MF.getTarget().Options.MCOptions);
}

static std::string formatEncoding(StringRef Bytes) {
  std::string Text;
  for (const uint8_t Byte : Bytes.bytes())
    Text += formatv("{0}0x{1:x-2}", Text.empty() ? "[" : ",", unsigned(Byte));
  return Text + "]";
}

std::vector<InstrWarning> findEncodingMismatches(const MachineFunction &MF,
                                                 ArrayRef<EncodedLine> Lines) {
  // Other assemblers depend on directives, such as Mips's `.set noreorder`, or
  // on packets.
  if (const Triple &TT = MF.getTarget().getTargetTriple();
      !TT.isAArch64() && !TT.isARM() && !TT.isThumb() && !TT.isRISCV() &&
      !TT.isX86() && !TT.isAMDGCN())
    return {};
  // The lines are assembled together, because Thumb's assembler tracks IT
  // blocks.
  std::string Text;
  for (const EncodedLine &Line : Lines)
    (Text += Line.Text) += '\n';
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  MCContext &Context = MF.getContext();
  const Target &Target = MF.getTarget().getTarget();
  EncodingStreamer Streamer(MF, Sources, Lines.size());
  Target.createNullTargetStreamer(Streamer);
  Streamer.switchSection(Context.getObjectFileInfo()->getTextSection());
  const MCAsmInfo &AsmInfo = compat::getAsmInfo(MF.getTarget());
  const std::unique_ptr<MCAsmParser> Parser(
      createMCAsmParser(Sources, Context, Streamer, AsmInfo));
  const std::unique_ptr<MCTargetAsmParser> TargetParser(
      createTargetParser(Target, MF, *Parser));
  if (!TargetParser)
    return {};
  Parser->setTargetParser(*TargetParser);
  Parser->Run(/*NoInitialTextSection=*/true, /*NoFinalize=*/true);

  std::vector<InstrWarning> Warnings;
  for (auto [Line, Result] : zip_equal(Lines, Streamer.Results)) {
    if (any_of(Line.Encoding, isUpper))
      continue;
    if (!Result.Error.empty())
      Warnings.push_back(
          {InstrWarning::RejectedAssembly, Line.Index, {}, Result.Error});
    else if (std::string Encoding = formatEncoding(Result.Bytes);
             !Result.Bytes.empty() && Encoding != Line.Encoding)
      Warnings.push_back({InstrWarning::EncodingMismatch,
                          Line.Index,
                          {},
                          std::move(Encoding)});
  }
  return Warnings;
}

} // namespace mirls
