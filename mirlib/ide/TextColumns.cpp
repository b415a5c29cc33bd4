#include "mirlib/ide/TextColumns.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace mirls {

constexpr llvm::StringLiteral ColumnSeparator = " | ";

static size_t getColumnWidth(ArrayRef<std::string> Lines) {
  size_t Width = 0;
  for (const std::string &Line : Lines)
    Width = std::max(Width, Line.size());
  return Width;
}

std::string formatColumns(std::vector<TextColumn> Columns) {
  std::vector<size_t> Widths;
  size_t RowCount = 0;
  for (TextColumn &Column : Columns) {
    if (Column.size() > MaxHoverRows) {
      Column[MaxHoverRows - 1] =
          formatv("... {0} more", Column.size() - MaxHoverRows + 1);
      Column.resize(MaxHoverRows);
    }
    RowCount = std::max(RowCount, Column.size());
    Widths.push_back(std::min(getColumnWidth(Column), MaxHoverWidth));
  }
  while (llvm::sum_of(Widths) + (Widths.size() - 1) * ColumnSeparator.size() >
         MaxHoverWidth)
    --*llvm::max_element(Widths);

  std::string Text;
  for (size_t Row = 0; Row < RowCount; ++Row) {
    SmallVector<std::string> Cells;
    for (auto [Column, Width] : llvm::zip_equal(Columns, Widths)) {
      std::string &Cell =
          Cells.emplace_back(Row < Column.size() ? Column[Row] : "");
      if (Cell.size() > Width)
        Cell = Cell.substr(0, Width - 2) + "..";
      Cell.resize(Width, ' ');
    }
    Text += StringRef(llvm::join(Cells, ColumnSeparator)).rtrim();
    Text += '\n';
  }
  return Text;
}

std::vector<TextColumn> splitIntoColumns(ArrayRef<std::string> Lines) {
  const size_t FittingCount = (MaxHoverWidth + ColumnSeparator.size()) /
                              (getColumnWidth(Lines) + ColumnSeparator.size());
  const size_t ColumnCount =
      std::min<size_t>(llvm::divideCeil(Lines.size(), MaxHoverRows),
                       std::max<size_t>(FittingCount, 2));
  const size_t RowCount = std::min<size_t>(
      llvm::divideCeil(Lines.size(), ColumnCount), MaxHoverRows);
  std::vector<TextColumn> Columns(ColumnCount);
  for (auto [Index, Line] : llvm::enumerate(Lines))
    Columns[std::min(Index / RowCount, ColumnCount - 1)].push_back(Line);
  return Columns;
}

TextColumn wrapWords(StringRef Text, size_t Width) {
  TextColumn Lines;
  for (StringRef Word : llvm::split(Text, ' '))
    if (Lines.empty() || Lines.back().size() + 1 + Word.size() > Width)
      Lines.push_back(Word.str());
    else
      (Lines.back() += ' ') += Word;
  return Lines;
}

} // namespace mirls
