// llc prints the IR names of blocks and stack objects without quotes, but its
// lexer reads only identifier characters there.

#include "mirlib/lint/ErrorContext.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

/// The name that the IR label \p Label spells, without quotes and escapes.
static std::string unescapeLabel(StringRef Label) {
  std::string Name;
  for (StringRef Remaining = Label.drop_front().drop_back();
       !Remaining.empty();) {
    uint8_t Byte = Remaining.front();
    const bool IsHexEscape =
        Byte == '\\' && Remaining.size() >= 3 &&
        llvm::tryGetHexFromNibbles(Remaining[1], Remaining[2], Byte);
    Name += char(Byte);
    Remaining = Remaining.drop_front(IsHexEscape                     ? 3
                                     : Remaining.starts_with("\\\\") ? 2
                                                                     : 1);
  }
  return Name;
}

/// The labels of the function's IR blocks that are written in quotes.
static std::vector<StringRef> getQuotedLabels(const ErrorContext &C) {
  std::vector<StringRef> Labels;
  const Section *IR = C.Run.File.getIRSection();
  const Symbol *Function = IR ? (*IR)->getIndex().findSymbol(
                                    {SymbolKind::Global, C.Doc.getName(), {}})
                              : nullptr;
  if (Function && Function->getFirstDef())
    if (const IREntity *Definition = findNodeAt(
            (*IR)->getIR().Entities, Function->getFirstDef()->Text.begin()))
      llvm::copy_if(Definition->Labels, std::back_inserter(Labels),
                    [](StringRef Label) { return Label.starts_with('"'); });
  return Labels;
}

namespace {
struct LabelMatch {
  /// The name as the MIR has it.
  StringRef Slice;
  /// The name as the IR has it, in quotes.
  StringRef Label;
};
} // namespace

/// The longest of \p Labels with which \p Text starts, quoted or not, and that
/// is followed by one of \p Terminators.
static LabelMatch matchLabel(StringRef Text, ArrayRef<StringRef> Labels,
                             ArrayRef<StringRef> Terminators) {
  LabelMatch LongestMatch;
  for (StringRef Label : Labels)
    for (const std::string &Spelling : {unescapeLabel(Label), Label.str()})
      for (StringRef Terminator : Terminators)
        if (Spelling.size() > LongestMatch.Slice.size() &&
            !llvm::all_of(Spelling, isIdentifierChar) &&
            Text.starts_with(Spelling + Terminator.str()))
          LongestMatch = {Text.take_front(Spelling.size()), Label};
  return LongestMatch;
}

/// `bb.1.a b (align 4):` becomes `bb.1 (%ir-block."a b", align 4):`.
static bool explainBlockName(ErrorContext &C, StringRef Line) {
  StringRef Remaining = Line.ltrim();
  if (!Remaining.consume_front("bb."))
    return false;
  const std::vector<StringRef> Labels = getQuotedLabels(C);
  Remaining = Remaining.drop_while(llvm::isDigit);
  LabelMatch Match;
  if (Remaining.starts_with('.'))
    Match = matchLabel(Remaining.drop_front(), Labels, {":", " ("});

  TextEdit Edit;
  if (!Match.Slice.empty()) {
    const bool HasAttributes = *Match.Slice.end() == ' ';
    Edit = C.createReplacement(
        sliceBetween(Remaining.begin(),
                     Match.Slice.end() + (HasAttributes ? 2 : 0)),
        " (%ir-block." + Match.Label + (HasAttributes ? ", " : ")"));
  } else {
    Match =
        matchLabel(Remaining.rsplit("%ir-block.").second, Labels, {")", ","});
    if (Match.Slice.empty() || Match.Slice == Match.Label)
      return false;
    Edit = C.createReplacement(Match.Slice, Match.Label);
  }
  C.reportDiagnostic(Match.Slice,
                     "MIR cannot spell the block name " + Match.Label +
                         " this way, although llc prints it so; refer to the "
                         "block as '%ir-block." +
                         Match.Label + "'")
      .addFix("Use %ir-block." + Match.Label, {std::move(Edit)},
              /*IsSafe=*/true);
  return true;
}

/// `%stack.0.a b` becomes `%stack.0`.
static bool explainStackObjectName(ErrorContext &C, StringRef Line) {
  for (const YamlNode &Object : C.Doc.getYaml().getEntryChildren("stack")) {
    const YamlNode *NameNode = Object.findChild("name");
    const std::string Name = NameNode ? NameNode->getUnescapedScalar() : "";
    if (llvm::all_of(Name, isIdentifierChar))
      continue;
    const std::string Reference =
        ("%stack." + Object.getEntryScalar("id")).str();
    const size_t Offset = Line.find((Twine(Reference) + "." + Name).str());
    if (Offset == StringRef::npos)
      continue;
    const StringRef Suffix =
        Line.substr(Offset + Reference.size(), Name.size() + 1);
    C.reportDiagnostic(
         Suffix.drop_front(),
         formatv("MIR cannot spell the stack object name \"{0}\", although "
                 "llc prints it so; write '{1}'",
                 Name, Reference))
        .addFix("Remove the name", {C.createReplacement(Suffix, "")},
                /*IsSafe=*/true);
    return true;
  }
  return false;
}

static bool explainUnquotedName(ErrorContext &C) {
  const StringRef Line = getEnclosingLine(C.Doc.getText(), C.ErrorText.begin());
  return C.Error.Source == LlvmError::Parser &&
         (explainBlockName(C, Line) || explainStackObjectName(C, Line));
}

extern const Rule UnquotedName = {
    .Name = "unquoted-name",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "The IR name of a block or a stack object has a character that "
               "MIR cannot spell there, such as a space. llc prints such names "
               "without quotes, and cannot parse them.",
    .Details = "Safe fix: `bb.0 (%ir-block.\"exit, early\")` for a block, and "
               "`%stack.0` for a stack object.",
    .Example = "--- |\n"
               "  define void @f() {\n"
               "  \"exit, early\":\n"
               "    ret void\n"
               "  }\n"
               "---\n"
               "name: f\n"
               "body: |\n"
               "  bb.0.exit, early:\n",
    .ExplainError = explainUnquotedName};

} // namespace mirls::rules
