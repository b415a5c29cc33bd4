#include "mirlib/backend/LlcFlagClasses.h"
#include "tests/support/Catch.h"

using namespace mirls;
using Arguments = std::vector<std::string>;

TEST_CASE("Each llc flag class contains the flags that it lists") {
  for (int Index = 0; Index <= int(LlcFlagClass::Last); ++Index) {
    const auto Class = LlcFlagClass(Index);
    CAPTURE(Index);
    REQUIRE_FALSE(getLlcFlagNames(Class).empty());
    for (StringRef Name : getLlcFlagNames(Class))
      CHECK(isLlcFlagInClass(Name.rtrim('*'), Class));
    CHECK_FALSE(isLlcFlagInClass("", Class));
    CHECK_FALSE(isLlcFlagInClass("global-isel", Class));
  }
}

TEST_CASE("An llc flag matches by prefix only at a wildcard") {
  const LlcFlagClass Class = LlcFlagClass::IrrelevantToTracing;
  CHECK(isLlcFlagInClass("print-after-all", Class));
  CHECK(isLlcFlagInClass("debug", Class));
  CHECK_FALSE(isLlcFlagInClass("debug-entry-values", Class));
  CHECK_FALSE(isLlcFlagInClass("runpass", Class));
}

TEST_CASE("Erasing a class of llc flags preserves the other flags") {
  const LlcFlags Flags{{{"run-pass", "legalizer"},
                        {"mtriple", "aarch64"},
                        {"verify-machineinstrs"},
                        {"run-pass", "regbankselect"},
                        {"mattr", "+sve"}}};
  CHECK(Flags.dropPassFlags().getArguments() ==
        Arguments{"-mtriple=aarch64", "-verify-machineinstrs", "-mattr=+sve"});
  CHECK(Flags.getLoadFlags().getArguments() ==
        Arguments{"-mattr=+sve", "-mtriple=aarch64"});
}

TEST_CASE("Unsupported llc flags include the remarks file but not remarks") {
  for (StringRef Name :
       {"load", "pass-remarks-output", "compile-twice", "polly-tiling"}) {
    CAPTURE(Name);
    CHECK(isUnsupportedLlcFlag(Name));
  }
  CHECK_FALSE(isUnsupportedLlcFlag("pass-remarks-missed"));
  CHECK_FALSE(isUnsupportedLlcFlag("time-passes"));
}
