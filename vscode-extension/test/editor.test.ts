// The packaged extension, with its bundled server, in real VS Code.

import { execFileSync } from "node:child_process";
import { describe } from "node:test";
import { registerEditingTests } from "./suites/editing.ts";
import { registerEntryPointTests } from "./suites/entryPoints.ts";
import { registerExplorationTests } from "./suites/exploration.ts";
import { registerGraphTests } from "./suites/graph.ts";
import { registerLanguageTests } from "./suites/language.ts";
import { registerTestingTests } from "./suites/testing.ts";
import { registerViewTests } from "./suites/views.ts";
import { requireEnv } from "./support/codeServer.ts";
import { useSession } from "./support/session.ts";

describe("VS Code", () => {
  const session = useSession({ trusted: true }, (server) => {
    server.copyFromRepository("examples/cannot-select.ll", "Inputs/cannot-select.ll");
    server.copyFromRepository("tests/tablegen/checkout", "llvm");
    const command = `"$0" -mtriple=aarch64 -print-after-all square.ll -o /dev/null 2>square.log`;
    execFileSync("sh", ["-c", command, requireEnv("MIRLS_OTHER_LLC")], { cwd: server.workspaceDirectory });
  });
  registerLanguageTests(session);
  registerEditingTests(session);
  registerViewTests(session);
  registerGraphTests(session);
  registerExplorationTests(session);
  registerTestingTests(session);
  registerEntryPointTests(session);
});
