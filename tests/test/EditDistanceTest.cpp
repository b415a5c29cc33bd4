// The linker replaces StringRef::edit_distance(), but not the template below.

#include "tests/support/Catch.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/edit_distance.h"
#include <random>

TEST_CASE("the edit distance of FileCheck's hints equals LLVM's") {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  auto CreateText = [&] {
    std::string Text(Random() % 200, ' ');
    for (char &C : Text)
      C = "ab \xC3"[Random() % 4];
    return Text;
  };
  for (int I = 0; I < 500; ++I) {
    const std::string From = CreateText(), To = CreateText();
    CAPTURE(From, To);
    REQUIRE(llvm::StringRef(From).edit_distance(To) ==
            llvm::ComputeEditDistance(llvm::ArrayRef(From.data(), From.size()),
                                      llvm::ArrayRef(To.data(), To.size())));
  }
}
