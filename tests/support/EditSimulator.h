#pragma once

#include "mirlib/source/SourceFile.h"
#include "tests/support/LspClient.h"
#include <random>

namespace mirls::test {

/// Edits a document in a server process, using UTF-16 positions. Sends requests
/// and cancellations between the edits without waiting for responses.
class EditSimulator {
public:
  EditSimulator(uint32_t Seed, StringRef Text);

  /// Appends \p Text to the document, one character per edit.
  void typeText(StringRef Text);
  void applyRandomEdits(unsigned Count);

  /// Checks that each request received exactly one response, and that the
  /// diagnostics and the index match those of a reopened document and of `mirls
  /// lint`. Returns an error message, or an empty string on success.
  std::string checkConsistency();

  size_t getNumEdits() const { return NumEdits; }
  size_t getNumRequests() const { return NumRequests; }

private:
  Position getRandomPosition();
  Position convertToUtf16(Position P) const;
  void applyEdit(const TextEdit &Edit);
  void sendRandomRequest(Position EditPos);
  std::string checkResponses();

  std::mt19937 Rng;
  LspClient Client;
  /// The expected document, which is parsed from scratch after each edit.
  SourceFile::Ptr File;
  int Version = 0;
  std::vector<int> PendingRequestIds;
  size_t NumEdits = 0, NumRequests = 0;
};

} // namespace mirls::test
