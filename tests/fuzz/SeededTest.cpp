// Checks the invariants of the fuzz targets on a deterministic sequence of
// mutations.

#include "tests/fuzz/Targets.h"
#include "tests/support/Catch.h"
#include <random>

using namespace mirls;

static std::string mutateInput(std::string Bytes, std::mt19937 &Rng) {
  for (size_t NumEdits = 1 + Rng() % 6; NumEdits && !Bytes.empty();
       --NumEdits) {
    const size_t Offset = Rng() % Bytes.size();
    const size_t Size = 1 + Rng() % 12;
    switch (Rng() % 4) {
    case 0:
      Bytes.erase(Offset, Size);
      break;
    case 1:
      Bytes[Offset] = static_cast<char>(Rng());
      break;
    case 2:
      Bytes.resize(Rng() % 8 ? Bytes.size() : Offset);
      break;
    default:
      Bytes.insert(Offset, Bytes.substr(Rng() % Bytes.size(), Size));
    }
  }
  return Bytes;
}

TEST_CASE("each parser's invariants hold for mutated input") {
  std::mt19937 Rng(3); // NOLINT(bugprone-random-generator-seed)
  for (const fuzz::Target &Target : fuzz::getTargets()) {
    const std::string Seed = Target.GetSeed();
    for (int Iteration = 0; Iteration < 5000; ++Iteration) {
      const std::string Bytes = mutateInput(Seed, Rng);
      INFO(Target.Name.str() << ": " << Bytes);
      REQUIRE_NOTHROW(Target.Run(Bytes));
    }
  }
}

TEST_CASE("no parser overflows its stack on deep nesting") {
  for (const fuzz::Target &Target : fuzz::getTargets())
    for (char OpeningChar : {'(', '[', '{', '!', '\x91', '\x81'}) {
      const std::string NestedText(200000, OpeningChar);
      for (const char *Prefix :
           {"", "# REQUIRES: ", "; CHECK: ", "body: |\n A ",
            "Content-Length: 200000\r\n\r\n"})
        CHECK_NOTHROW(Target.Run(Prefix + NestedText));
    }
}
