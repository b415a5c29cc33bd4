// A workspace with two roots and its own llc, first untrusted, beside another extension that claims
// .ll. Each test depends on the state after the previous one.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { repositoryDirectory, requireEnv, type CodeServer } from "./support/codeServer.ts";
import { useSession } from "./support/session.ts";
import { getText, waitForText } from "./support/workbench.ts";

const workspaceFile = "../two-roots.code-workspace";

function writeSettings(server: CodeServer, settings: object): void {
  server.writeFile(
    workspaceFile,
    JSON.stringify({ folders: [{ path: "workspace" }, { path: "checkout" }], settings }),
  );
}

describe("VS Code with two roots", () => {
  const session = useSession({ trusted: false, workspaceFile }, (server) => {
    writeSettings(server, { "mirls.path": "no/such/mirls", "mirls.llc": "../checkout/build/bin/llc" });
    server.copyFromRepository("examples/riscv.mir", "../checkout/second.mir");
    const llcPath = path.join(server.homeDirectory, "checkout/build/bin/llc");
    fs.mkdirSync(path.dirname(llcPath), { recursive: true });
    fs.symlinkSync(requireEnv("MIRLS_OTHER_LLC"), llcPath);
    const languages = [{ id: "other-ir", aliases: ["Other IR"], extensions: [".ll"] }];
    server.writeFile(
      "../extensions-dir/other.ir-1.0.0/package.json",
      JSON.stringify({
        name: "ir",
        publisher: "other",
        version: "1.0.0",
        engines: { vscode: "*" },
        contributes: { languages },
      }),
    );
  });

  it("works in an untrusted workspace, ignoring the executables that it configures", async () => {
    const { workbench } = session;
    await workbench.goToPosition("../checkout/second.mir", 15, 22);
    await workbench.waitForHover(/sh3add/);
    await waitForText(workbench.status, /riscv64 · LLVM 2\d[\d.]*$/);
    assert.equal(await workbench.notifications.getByText(/LLVM build|mirls/).count(), 0);
    await workbench.runCommand("MIR: Show Expansion");
    await waitForText(workbench.getEditorLines(1), /second\.mir[^]*SH3ADD/);
    await workbench.runCommand("MIR: Compare with Another LLVM or Other Flags");
    await waitForText(workbench.quickPick, /Embedded LLVM/);
    assert.doesNotMatch(await getText(workbench.quickPick), /build\/bin/);
  });

  it("serves a .ll file whose language belongs to another extension", async () => {
    const { workbench } = session;
    await workbench.goToPosition("scale.ll", 8, 12);
    await workbench.waitForHover(/sh3add/);
    await waitForText(workbench.findVisible("[id='status.editor.mode']"), /Other IR/);
    await workbench.clickTitleButton("Show Expansion");
    await waitForText(workbench.getEditorLines(1), /scale\.ll[^]*sh3add/);
    await workbench.runCommand("MIR: Update CHECK Lines");
    await waitForText(workbench.getEditorLines(), /ZBA-NEXT: +sh3add/);
  });

  it("lists the tests of each root", async () => {
    const { workbench } = session;
    await workbench.runCommand("Testing: Focus on Test Explorer View");
    await workbench.expandSidebarRow("checkout");
    await waitForText(workbench.sidebar, /checkout\s+second\.mir\s+workspace/);
  });

  it("applies workspace settings once trusted, and reports a missing server", async () => {
    const { workbench } = session;
    await workbench.findVisible(".statusbar").getByText("Restricted Mode").click();
    await workbench
      .findVisible(".workspace-trust-editor")
      .getByRole("button", { name: "Trust", exact: true })
      .click();
    await waitForText(
      workbench.notifications,
      /mirls\.path is .*no\/such\/mirls, which is not an executable/,
    );
  });

  it("offers the second root's llc, uses it once accepted, and compares with it", async () => {
    const { workbench, server } = session;
    writeSettings(server, {});
    await workbench.reloadWindow();
    await workbench.goToPosition("add.mir", 18, 22);
    await waitForText(workbench.notifications, /Use .*checkout\/build\/bin\/llc/);
    await workbench.notifications.getByRole("button", { name: "Use It" }).click();
    await waitForText(workbench.status, /\b19\.\d/);
    await workbench.runCommand("MIR: Show Expansion");
    await waitForText(workbench.getEditorLines(1), /SH3ADD/);
    await workbench.runCommand("MIR: Compare with Another LLVM or Other Flags");
    await workbench.pickItem("Embedded LLVM");
    await waitForText(workbench.getPane("Comparison"), /of 2, from LLVM 2\d.* to LLVM 19/);
    await workbench.runCommand("MIR: Choose LLVM");
    await waitForText(workbench.quickPick, /build\/bin\/llc\s*current/);
    await workbench.pickItem("Embedded LLVM");
    await waitForText(workbench.status, /LLVM 2\d/);
  });

  it("invalidates test results and warns when mirls.llc changes to a wrong path", async () => {
    const { workbench, server } = session;
    await workbench.goToPosition("../checkout/second.mir", 15);
    await workbench.runCommand("MIR: Run Test");
    await waitForText(workbench.notifications, /second\.mir passed/);
    writeSettings(server, { "mirls.llc": "/no/such/llc" });
    await workbench.waitForOutdatedResult("checkout");
    await waitForText(workbench.status, /mirls\.llc cannot run/);
    await workbench.status.hover();
    await waitForText(
      workbench.findVisible(".workbench-hover"),
      /mirls\.llc is invalid: .*\/no\/such\/llc.*No such file/,
    );
  });

  it("cancels a reduction from its notification", async () => {
    const { workbench, server } = session;
    // This llc does not finish on the test below, so the reduction cannot end before it is cancelled.
    const script = `case "$*" in *sifive-u74*) exec sleep 600 ;; esac\nexec ${requireEnv("MIRLS_OTHER_LLC")} "$@"`;
    server.writeFile("slow-llc", `#!/bin/sh\n${script}\n`, 0o755);
    server.writeFile(
      "slow.ll",
      "; RUN: llc -mtriple=riscv64 -mcpu=sifive-u74 < %s\ndefine void @f() {\n  ret void\n}\n",
    );
    writeSettings(server, {
      "mirls.llc": "./slow-llc",
      "mirls.timeoutScale": 100,
      "mirls.logLevel": "verbose",
    });
    await workbench.goToPosition("slow.ll", 3);
    await waitForText(workbench.status, /slow-llc/);
    await workbench.runCommand("MIR: Reduce the Failure to a Test");
    await waitForText(workbench.notifications, /Reducing slow\.ll/);
    await workbench.notifications.getByRole("button", { name: "Cancel" }).click();
    await workbench.notifications.waitFor({ state: "hidden" });
    await workbench.runCommand("MIR: Show Log");
    await waitForText(
      workbench.findVisible(".panel .view-lines"),
      /mirls\/reduce\(\d+\) failed after .*: cancelled/,
    );
  });

  it("shows stderr, and restarts the server with --log when mirls.logLevel changes", async () => {
    const { workbench, server } = session;
    const settings = { "mirls.path": path.join(repositoryDirectory, "tests/editors/log-arguments") };
    writeSettings(server, settings);
    await workbench.goToPosition("add.mir", 1);
    const logLines = workbench.findVisible(".panel .view-lines");
    await workbench.runCommand("MIR: Show Log");
    await waitForText(logLines, /\[info\] received arguments: server\./);
    writeSettings(server, { ...settings, "mirls.logLevel": "verbose" });
    await waitForText(logLines, /received arguments: server --log=verbose\./);
  });
});
