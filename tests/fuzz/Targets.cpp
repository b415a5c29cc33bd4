#include "tests/fuzz/Targets.h"
#include "lsp/Framing.h"
#include "mirlib/ide/LogPipeline.h"
#include "mirlib/lit/CheckDirective.h"
#include "mirlib/lit/Condition.h"
#include "mirlib/source/Configuration.h"
#include "mirlib/source/Excerpt.h"
#include "mirlib/source/IRSlice.h"
#include "mirlib/source/Numbering.h"
#include "mirlib/verify/ErrorLocation.h"
#include "mirlib/verify/LogErrors.h"
#include "mirlib/verify/Patches.h"
#include "mirlib/verify/VerifierLog.h"
#include "selectors/sandbox/Channel.h"
#include "selectors/sandbox/Message.h"
#include <sys/socket.h>
#include <unistd.h>

namespace mirls::fuzz {

static void checkInvariant(bool Condition, const char *Message) {
  if (!Condition)
    throw std::logic_error(Message);
}

static void checkContained(StringRef OuterSlice, StringRef InnerSlice) {
  checkInvariant(InnerSlice.empty() || containsSlice(OuterSlice, InnerSlice),
                 "a slice extends outside its parent node");
}

template <typename NodeRange>
static void checkSourceOrder(StringRef OuterSlice, const NodeRange &Children) {
  const char *PreviousEnd = OuterSlice.begin();
  for (const auto &Node : Children) {
    checkContained(OuterSlice, Node.Text);
    checkInvariant(Node.Text.begin() >= PreviousEnd,
                   "nodes overlap or are out of order");
    PreviousEnd = Node.Text.end();
  }
}

static void checkYaml(const YamlNode &Node) {
  checkContained(Node.Text, Node.Key);
  checkContained(Node.Text, Node.RawValue);
  checkContained(Node.RawValue, Node.DedentedText);
  Node.getUnescapedScalar();
  checkSourceOrder(Node.Text, Node.Children);
  for (const YamlNode &Child : Node.Children)
    checkYaml(Child);
}

static void checkDocument(const Document &Doc) {
  checkContained(Doc.getText(), Doc.getYaml().Text);
  checkYaml(Doc.getYaml());
  checkSourceOrder(Doc.getText(), Doc.getIR().Entities);
  checkSourceOrder(Doc.getText(), Doc.getBody().Blocks);
  checkSourceOrder(Doc.getText(), Doc.getIndex().getOccurrences());
  for (const Block &B : Doc.getBody().Blocks) {
    checkSourceOrder(B.Text, B.Instructions);
    for (const Instruction &I : B.Instructions)
      checkSourceOrder(I.Text, I.Operands);
  }
  for (const Symbol &S : Doc.getIndex().getSymbols())
    checkInvariant(Doc.getIndex().findSymbol(S) == &S,
                   "a symbol cannot be found by its name");
}

/// Runs error recovery as if LLVM had reported an error at an arbitrary
/// position.
static void checkRecovery(const Document &Doc) {
  const char *Cursor =
      Doc.getText().begin() + Doc.getHash() % (Doc.getText().size() + 1);
  for (StringRef Message : {"unknown 'x'", "expected '}'", "not a mapping"}) {
    const LlvmError Error =
        locateParserError(Doc, Doc.getPosition(Cursor), Message);
    checkInvariant(Error.Loc.Begin <= Error.Loc.End,
                   "an error range ends before it begins");
    for (bool IsRetry : {false, true})
      if (std::optional<Patch> Fix =
              (Doc.isIR() ? createIRPatch : createFunctionPatch)(
                  Doc, Doc.getCursor(Error.Loc.Begin), IsRetry))
        applyPatches(Doc, {*Fix});
  }
}

static void fuzzSyntax(StringRef Bytes) {
  const SourceFile::Ptr File = SourceFile::parse("a.mir", Bytes);
  checkInvariant(File->getText() == Bytes,
                 "the concatenated documents differ from the input");
  if (File->getLanguage() == Language::Log)
    return;
  const VerifierLog Log(Bytes);
  for (const Section &S : File->getSections()) {
    checkDocument(*S.Doc);
    checkRecovery(*S.Doc);
    if (!S->isFunction())
      continue;
    Numbering(*S.Doc).restoreNames(S->getLine(1));
    Log.getErrors(*S.Doc);
    Excerpt(*File, S, Excerpt::VerifyAfterParsing).getSourceLocation({3, 0});
    if (File->getIRSection())
      sliceIR(*File->getIRSection()->Doc, S.Doc.get());
  }
}

static void fuzzLog(StringRef Bytes) {
  const SourceFile::Ptr File = SourceFile::parse("a.log", Bytes);
  checkInvariant(File->getText() == Bytes,
                 "the concatenated dumps differ from the input");
  if (File->getLanguage() != Language::Log)
    return;
  for (const Section &S : File->getSections()) {
    checkDocument(*S.Doc);
    const Dump &D = S->getDump();
    for (StringRef Slice : {D.FunctionName, D.Tables, D.Code})
      checkContained(D.Text, Slice);
    for (const LlvmError &Error : findLogErrors(*S.Doc))
      checkInvariant(Error.Loc.Begin <= Error.Loc.End &&
                         Error.Loc.End.Line <= S->getNumLineBreaks(),
                     "an error range is outside its dump");
  }
  for (const FunctionPipeline &Pipeline :
       buildLogPipelines(*File, getFunctionHandles(*File)))
    for (const PipelineStep &Step : Pipeline.Steps)
      for (const ViewLine &Line : Step.Lines)
        checkInvariant(
            File->getLine(Line.SourceLines.front()).contains(Line.Text),
            "a line of the pipeline is not on its source line");
}

static void fuzzRunLines(StringRef Bytes) {
  const SourceFile::Ptr File = SourceFile::parse("a.mir", Bytes);
  auto CheckRangeInFile = [&](Range R) {
    checkInvariant(R.End.Line <= File->getEndPosition().Line &&
                       R.End.Column <= File->getLine(R.End.Line).size(),
                   "a range extends past the end of its line or of the file");
  };
  const TestScript &Script = File->getTestScript();
  for (const RunLine &Run : Script.RunLines)
    CheckRangeInFile(Run.Loc);
  for (const LlcCommand &Llc : Script.LlcCommands)
    for (const auto &Flag : Llc.FlagArguments) {
      CheckRangeInFile(Flag.Loc);
      for (const auto &Item : Flag.getListItems())
        CheckRangeInFile(Item.second);
    }
  for (const FeatureCondition &Condition : Script.RequiresConditions)
    evaluateCondition(Condition.Expression, {.Available = {"asserts"}});
  Script.getCheckPrefixes();
  llvm::consumeError(getConfigurations(*File, {}).takeError());
}

static void fuzzCheckLines(StringRef Bytes) {
  for (const std::vector<CheckDirective> &Directives :
       {findCheckDirectives(Bytes, {{"CHECK", "A", "A-B"}}),
        findDirectiveLikeComments(Bytes)})
    for (const CheckDirective &Directive : Directives) {
      for (StringRef Slice : {Directive.Text, Directive.Prefix,
                              Directive.Suffix, Directive.Pattern})
        checkContained(Bytes, Slice);
      checkSourceOrder(Directive.Pattern, parsePatternParts(Directive));
    }
}

static void fuzzFraming(StringRef Bytes) {
  auto ReadMessages = [&](size_t ChunkSize) {
    StringRef Remaining = Bytes;
    lsp::MessageReader Reader([&](char *Buffer, size_t Size) {
      const size_t NumBytes = std::min({Size, ChunkSize, Remaining.size()});
      std::copy_n(
          std::exchange(Remaining, Remaining.drop_front(NumBytes)).begin(),
          NumBytes, Buffer);
      return NumBytes;
    });
    std::string Messages;
    while (auto Message = Reader.next())
      Messages += *Message ? formatv("{0}", **Message).str()
                           : toString(Message->takeError());
    return Messages;
  };
  checkInvariant(ReadMessages(3) == ReadMessages(Bytes.size()),
                 "the parsed messages depend on the read chunk size");
}

static void fuzzWorkerMessages(StringRef Bytes) {
  if (std::optional<Json> Value = decodeMessagePack(Bytes))
    checkInvariant(encodeMessagePack(
                       decodeMessagePack(encodeMessagePack(*Value)).value()) ==
                       encodeMessagePack(*Value),
                   "a value changes in a serialization round trip");

  int SocketFDs[2];
  checkInvariant(socketpair(AF_UNIX, SOCK_STREAM, 0, SocketFDs) == 0,
                 "socketpair failed");
  const FileDescriptor ReadSocket(SocketFDs[0]);
  send(FileDescriptor(SocketFDs[1]).get(), Bytes.data(), Bytes.size(),
       MSG_DONTWAIT);
  while (std::optional<Frame> ReceivedFrame = receiveFrame(ReadSocket.get()))
    decodeMessagePack(ReceivedFrame->PackedData);
}

static std::string getSeedFile() {
  return R"(# DEFINE: %{llc} = llc -mtriple=riscv64
# RUN: not %{llc} -O0 -mattr '+m,+f' \
# RUN:   %s -o - 2>&1 | FileCheck %s --check-prefixes=CHECK,A -DX=1 > %t && llc < %s
# REQUIRES: asserts && (!a{{.*}} || b)
--- |
  @"g h" = global i8 0
  define void @f(ptr %p) !dbg !1 {
  entry:
    ret void
  }
  !1 = !{ptr @f}
...
---
name: 'f'
registers:
  - { id: 0, class: gpr }
stack: [ { id: 0, name: "p" } ]
body: |
  bb.0.entry (align 4):
    liveins: $x10
    ; CHECK-NEXT: [[R:%[0-9]+]]:gpr = {{.*}} [[#@LINE+1]] [[R]]
    ; A-B-COUNT-2{LITERAL}: é
    BUNDLE implicit-def %a.lo:_(s8) {
      %0 = nsw LD killed $x10, 0 /* c */, debug-location !1 :: (load (s8) from %ir.p)
    }
    PseudoBR %bb.0.entry, @"g h", %stack.0.p
...
)";
}

static std::string getSeedLog() {
  return R"(*** IR Dump After Expand (expand) ***
define void @f() {
  ret void
}
# *** IR Dump Before A (a) ***:
# Machine code for function f: IsSSA
Frame Objects:
  fi#-1: size=4
  fi#0: size=4
Jump Tables:
%jump-table.0: %bb.0
Function Live Ins: $r0 in %0

bb.0 (%ir-block.0):
  successors: %bb.0(0x80000000); %bb.0(100.00%)
  %0:gpr = LD %stack.0, <regmask $r4> {
  }
# End machine code for function f.
*** IR Dump After B (b) on f ***
-# Machine code for function f: IsSSA
+# Machine code for function f: NoPHIs
 bb.0:
-  A
+  B
 # End machine code for function f.
# After C
********** INTERVALS **********
********** MACHINEINSTRS **********
# Machine code for function f: NoPHIs
0B	bb.0:
16B	  RET implicit $r0; a.c:1
# End machine code for function f.
*** Bad machine code: Bad ***
- basic block: %bb.0
- instruction: 16B	RET implicit $r0
- operand 0:   implicit $r0
LLVM ERROR: Found 1 machine code errors.
)";
}

static std::string getSeedFrames() {
  return "Content-Length: 17\r\nContent-Type: x\r\n\r\n{\"a\":[1,\"\\\"[\",2]}"
         "content-length: 2\r\n\r\n[]";
}

static std::string getSeedMessage() {
  return encodeMessagePack(
      {true,
       {{"Errors", {{{"Line", 3}, {"Message", "é"}}}}, {"NumCompleted", 1.5}}});
}

ArrayRef<Target> getTargets() {
  static constexpr Target AllTargets[] = {
      {"syntax", fuzzSyntax, getSeedFile},
      {"log", fuzzLog, getSeedLog},
      {"run-lines", fuzzRunLines, getSeedFile},
      {"check-lines", fuzzCheckLines, getSeedFile},
      {"framing", fuzzFraming, getSeedFrames},
      {"worker-messages", fuzzWorkerMessages, getSeedMessage}};
  return AllTargets;
}

} // namespace mirls::fuzz
