// Reads LSP's base protocol. llvm::lsp's reader does not validate its input: it
// accepts any size and nesting depth, and loses synchronization at a header
// with different capitalization.
#pragma once

#include "llvm/Support/JSON.h"
#include <functional>

namespace mirls::lsp {

class MessageReader {
public:
  /// Behaves like read(2), but also returns 0 on an error.
  using ReadFunction = std::function<size_t(char *Out, size_t Size)>;

  explicit MessageReader(ReadFunction Read) : Read(std::move(Read)) {}

  /// Returns the next message, or nullopt at the end of the input. An error
  /// describes one invalid message; reading can continue after it.
  std::optional<llvm::Expected<llvm::json::Value>> next();

private:
  bool fillBuffer();
  std::optional<std::string> readLine();
  /// Discards the bytes if \p Out is null.
  bool readBytes(size_t Count, std::string *Out);

  ReadFunction Read;
  std::string Storage = std::string(64 << 10, '\0');
  llvm::StringRef UnreadBytes;
  /// The size of the unread body of a rejected message.
  size_t BytesToSkip = 0;
};

} // namespace mirls::lsp
