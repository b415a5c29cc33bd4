#include "mirlib/refactor/reduce/Candidate.h"
#include "mirlib/refactor/MinimalIR.h"
#include "mirlib/source/FunctionHandle.h"

namespace mirls {

Candidate Candidate::createFromSource(const SourceFile &Source,
                                      LlcFlags Flags) {
  std::string Text;
  for (const Section &S : Source.getSections()) {
    StringRef Remaining = S->getText();
    Remaining.consume_front(ByteOrderMark);
    while (!Remaining.empty()) {
      const StringRef Line = takeLine(Remaining), Content = Line.ltrim();
      if (!Content.starts_with(";") &&
          (!Content.starts_with("#") || Content.starts_with("#dbg_")))
        Text += Line;
      Text += '\n';
    }
  }
  const Section *IR = Source.getIRSection();
  if (IR && !(*IR)->getIR().Triple.empty() && !Flags.hasFlag("mtriple"))
    Flags.Entries.insert(Flags.Entries.begin(),
                         {"mtriple", (*IR)->getIR().Triple.str()});
  // The file name selects the language.
  Flags.eraseFlag("x");
  if (Source.getLanguage() == Language::MIR)
    return createFromMIR(Text, std::move(Flags));
  return {SourceFile::parse("input.ll", Text), std::move(Flags)};
}

Candidate Candidate::createFromMIR(StringRef Text, LlcFlags Flags) {
  return {SourceFile::parse("input.mir", Text), std::move(Flags)};
}

Candidate Candidate::replaceIR(StringRef IR) const {
  if (!isMIR())
    return replaceText(IR);
  std::string Text = formatIRSection(IR);
  for (const Section &Function : File->getFunctions())
    Text += Function->getText();
  return replaceText(Text);
}

Candidate Candidate::keepFunctions(ArrayRef<std::string> Names) const {
  std::string Text;
  if (const Section *IR = File->getIRSection())
    Text = extractMinimalIR(*File, *IR->Doc, Names);
  if (!isMIR())
    return replaceText(Text);
  Text = formatIRSection(Text);
  for (const Section &Function : File->getFunctions())
    if (llvm::is_contained(Names, Function->getName()))
      Text += Function->getText();
  return replaceText(Text);
}

std::vector<std::string> Candidate::getFunctionNames() const {
  std::vector<std::string> Names;
  for (FunctionHandle &Function : getFunctionHandles(*File))
    Names.push_back(std::move(Function.Name));
  return Names;
}

size_t Candidate::countInstructions() const {
  size_t Count = 0;
  for (const Section &S : File->getSections()) {
    Count += S->getBody().Instructions.size();
    for (const IREntity &Entity : S->getIR().Entities)
      Count += llvm::count_if(Entity.Instructions, [](StringRef Text) {
        return !Text.starts_with("#dbg_");
      });
  }
  return Count;
}

LlcResult Candidate::runLlc(const AnalysisContext &Ctx) const {
  return Ctx.LLVM->runLlcJob({.Flags = Flags,
                              .InputName = File->getPath(),
                              .Input = File->getText(),
                              .CancelFlag = Ctx.CancelFlag.get()});
}

} // namespace mirls
