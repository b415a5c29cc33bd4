// An immutable version of a file, which is the input of every feature.
#pragma once

#include "mirlib/lit/TestScript.h"
#include "mirlib/source/Document.h"
#include "llvm/Support/Error.h"

namespace mirls {

/// A document and its line offset in a file. Converts between slices of the
/// document and positions in the file.
struct Section {
  std::shared_ptr<const Document> Doc;
  uint32_t FirstLine = 0;

  const Document *operator->() const { return Doc.get(); }

  Position mapToFile(Position DocumentLoc) const {
    return {DocumentLoc.Line + FirstLine, DocumentLoc.Column};
  }
  Range mapToFile(Range DocumentLoc) const {
    return {mapToFile(DocumentLoc.Begin), mapToFile(DocumentLoc.End)};
  }
  TextEdit mapToFile(TextEdit Edit) const {
    return {mapToFile(Edit.Loc), std::move(Edit.NewText)};
  }
  Position getPosition(const char *Cursor) const {
    return mapToFile(Doc->getPosition(Cursor));
  }
  Range getRange(StringRef Slice) const {
    return mapToFile(Doc->getRange(Slice));
  }
  uint32_t getLineNumber(StringRef Slice) const {
    return getPosition(Slice.begin()).Line;
  }
  const char *getCursor(Position FilePos) const {
    return Doc->getCursor({FilePos.Line - FirstLine, FilePos.Column});
  }
};

/// A SourceFile is immutable and thread-safe.
class SourceFile {
public:
  using Ptr = std::shared_ptr<const SourceFile>;

  /// Parses \p Text without reading \p Path. If \p Path ends in `.ll`, the text
  /// is parsed as IR. Otherwise its content decides between MIR and a log.
  static Ptr parse(std::string Path, StringRef Text);
  /// Parses \p Text as the IR of the bitcode file \p Path.
  static Ptr parseDisassembly(std::string Path, StringRef Text);
  /// Reads and parses \p Path, or standard input for `-`.
  static llvm::Expected<Ptr> read(StringRef Path);

  /// These return a new version, which shares every unchanged document with
  /// this one.
  Ptr applyEdit(const TextEdit &Edit) const;
  Ptr replaceText(StringRef Text) const;

  const std::string &getPath() const { return Path; }
  Language getLanguage() const;
  /// Whether the file on disk is bitcode, which this text must not overwrite.
  bool isDisassembly() const { return IsDisassembly; }
  /// Concatenates the documents, which copies the whole file.
  std::string getText() const;
  /// Returns the line break to use in edits: "\r\n" if the first line ends with
  /// it, otherwise "\n".
  StringRef getLineBreak() const;
  Position getEndPosition() const;
  /// Returns line \p Line without its line break, or an empty string if it is
  /// out of range.
  StringRef getLine(uint32_t Line) const;

  /// Returns at least one section. The sections cover every byte of the file.
  ArrayRef<Section> getSections() const { return Sections; }
  const Section &getSectionAt(uint32_t Line) const;
  auto getFunctions() const {
    return llvm::make_filter_range(
        getSections(), [](const Section &S) { return S->isFunction(); });
  }
  /// Returns the first machine function named \p Name, or null.
  const Section *findFunction(StringRef Name) const;
  /// Returns the IR section, or null if the file does not start with one or is
  /// a log.
  const Section *getIRSection() const;

  const TestScript &getTestScript() const;

  SourceFile(std::string Path, std::vector<Section> Sections,
             bool IsDisassembly = false);

private:
  Ptr replaceSections(size_t FirstIndex, size_t EndIndex, StringRef Text,
                      Language Lang) const;

  std::string Path;
  std::vector<Section> Sections;
  bool IsDisassembly;
  Lazy<TestScript> Script;
  Lazy<llvm::DenseMap<StringRef, const Section *>> FunctionsByName;
};

/// Fails if \p File is a log, for the features that compile or edit a file.
llvm::Error refuseLog(const SourceFile &File);

} // namespace mirls
