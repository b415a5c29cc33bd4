#include "mirlib/source/ModuleFlags.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

using StringList = std::vector<std::string>;

/// Formats each configuration of \p Text as its triple and its flags.
static StringList formatConfigurations(StringRef Text,
                                       const Overrides &UserOverrides = {}) {
  const Fixture F(Text);
  StringList Result;
  for (const Configuration &Config :
       getValueOrThrow(getConfigurations(*F.File, UserOverrides)))
    Result.push_back(Config.getTriple(*F.File) + ": " +
                     llvm::join(Config.Flags.getArguments(), " "));
  return Result;
}

TEST_CASE("flags are read from RUN lines in every spelling") {
  CHECK(formatConfigurations(
            "# RUN: not llc -O0 --mtriple riscv32 -mattr '+m,+f' \\\n"
            "# RUN:   -global-isel %s -o - 2>&1 | FileCheck %s\n"
            "# RUN: llc -march=arm -x mir < %s\n") ==
        StringList{"riscv32: -O=0 -mtriple=riscv32 -mattr=+m,+f -global-isel",
                   "arm: -march=arm -x=mir"});
}

TEST_CASE("the IR triple is used if the RUN line has none") {
  const char *IR = "--- |\n  target triple = \"thumbv7m\"\n";
  CHECK(formatConfigurations(IR) == StringList{"thumbv7m: "});
  CHECK(formatConfigurations(std::string("# RUN: llc -O1 %s\n") + IR) ==
        StringList{"thumbv7m: -O=1"});
}

TEST_CASE("without a RUN line or a triple there is no configuration") {
  CHECK(formatConfigurations("name: f\n").empty());
  CHECK(formatConfigurations("name: f\n", {.Triple = "arm"}) ==
        StringList{"arm: -mtriple=arm"});
}

TEST_CASE(
    "an llc command that reads another llc's output is not a configuration") {
  CHECK(formatConfigurations(
            "# RUN: llc -march=arm %s -o - | llc -march=mips -x mir\n") ==
        StringList{"arm: -march=arm"});
  CHECK(formatConfigurations("# RUN: sed s/A/B/ %s | llc -march=mips\n") ==
        StringList{"mips: -march=mips"});
}

TEST_CASE("user overrides take precedence over RUN lines") {
  const char *Text =
      "# RUN: llc -march=arm %s\n# RUN: llc -march=mips -mcpu=a %s\n";
  CHECK(formatConfigurations(Text, {2, "riscv64", "b", "+m"}) ==
        StringList{"riscv64: -mtriple=riscv64 -mcpu=b -mattr=+m"});
  CHECK_THROWS_WITH(formatConfigurations(Text, {3}),
                    "there is no RUN line 3: the file has 2 RUN lines");
}

TEST_CASE("a file without a RUN line follows its module's flags") {
  const std::string Module = R"(target triple = "riscv64-unknown-linux-gnu"
!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"target-abi", !"lp64d"}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 1, !"Code Model", i32 3}
!3 = !{i32 1, !"Code Model", i32 4}
)";
  auto DescribeFlags = [](const std::string &Text, const Overrides &User) {
    const SourceFile::Ptr File = SourceFile::parse("a.ll", Text);
    return describeModuleFlags(
        *File, llvm::cantFail(getFirstConfiguration(*File, User)));
  };
  CHECK(DescribeFlags(Module, {}) ==
        "the file has no RUN line, so llc's flags follow the module's: "
        "-target-abi=lp64d for 'target-abi', -relocation-model=pic for 'PIC "
        "Level', -code-model=medium for 'Code Model'");
  CHECK(DescribeFlags("; RUN: llc < %s\n" + Module, {}) == "");
  CHECK(DescribeFlags(Module, {.Triple = "aarch64"}) == "");
}
