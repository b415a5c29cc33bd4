// Measures go to definition in the checkout that MIRLS_CHECKOUT names.

#include "bench/Measure.h"
#include "tests/support/Fixture.h"

namespace mirls::bench {

void measureCheckout() {
  const char *Checkout = getenv("MIRLS_CHECKOUT");
  if (!Checkout) {
    llvm::outs() << "checkout is skipped: MIRLS_CHECKOUT is not set\n";
    return;
  }
  llvm::outs() << "| Go to definition, ms | First | Later |\n|---|--:|--:|\n";
  const std::string Uri = formatv("file://{0}/test/bench.mir", Checkout);
  for (auto [Triple, Opcode] :
       {std::pair{"thumbv7", "t2ADDri"}, std::pair{"aarch64", "ADDXri"},
        std::pair{"riscv64", "PseudoVADD_VV_M1"}}) {
    const test::Fixture Input(test::createMIRText(
        std::string("-mtriple=") + Triple, std::string("<|>") + Opcode));
    LspClient Client;
    Client.initialize();
    Client.openDocument(Input.Text, Uri);
    auto MeasureRequest = [&] {
      return measureTimeMs([&] {
        checkResult(!Client
                         .sendRequestAt("textDocument/definition", Input.Cursor,
                                        Json::object(), Uri)
                         .empty(),
                    "no definition of " + StringRef(Opcode));
      });
    };
    const double FirstMs = MeasureRequest();
    llvm::outs() << formatv("| `{0}`, {1} | {2:F0} | {3:F2} |\n", Opcode,
                            Triple, FirstMs, measureMedian(21, MeasureRequest));
  }
}

} // namespace mirls::bench
