import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, describe, it } from "node:test";
import { findLlcBuilds, findOnPath, resolveExecutable } from "../src/executables.ts";
import { escapeForTerminal, escapeMarkup } from "../src/text.ts";

describe("executable lookup", () => {
  const temporaryDirectory = fs.mkdtempSync(path.join(os.tmpdir(), "mirls-programs-"));
  after(() => fs.rmSync(temporaryDirectory, { recursive: true }));

  function createFile(name: string, modificationTime = 0, mode = 0o755): string {
    const filePath = path.join(temporaryDirectory, name);
    fs.mkdirSync(path.dirname(filePath), { recursive: true });
    fs.writeFileSync(filePath, "", { mode });
    fs.utimesSync(filePath, modificationTime, modificationTime);
    return filePath;
  }

  it("resolves a relative path only in a trusted workspace", () => {
    for (const setting of ["build/bin/llc", "./build/bin/llc", "${workspaceFolder}/build/bin/llc"]) {
      assert.equal(resolveExecutable(setting, "/checkout"), "/checkout/build/bin/llc");
      assert.equal(resolveExecutable(setting, undefined), undefined);
    }
    assert.equal(resolveExecutable("/opt/llc", undefined), "/opt/llc");
    assert.equal(resolveExecutable("~/llc", undefined), path.join(os.homedir(), "llc"));
  });

  it("searches only the absolute entries of PATH", () => {
    const executable = createFile("tools/mirls");
    process.env.PATH = path.relative(".", path.dirname(executable));
    assert.equal(findOnPath("mirls"), undefined);
    process.env.PATH = path.dirname(executable);
    assert.equal(findOnPath("mirls"), executable);
  });

  it("finds a checkout's builds, the newest first", async () => {
    const expectedPaths = [
      createFile("build-debug/bin/llc", 3),
      createFile("llvm/build/bin/llc", 2),
      createFile("out/Release/bin/llc", 1),
    ];
    createFile("build-broken/bin/llc", 4, 0o644);
    createFile("clang/bin/llc", 5);
    assert.deepEqual(await findLlcBuilds(temporaryDirectory), expectedPaths);
  });
});

describe("text escaping", () => {
  it("escapes link and icon syntax in a label", () => {
    const escaped = escapeMarkup("[a](command:b) $(c)");
    assert.doesNotMatch(escaped, /\]\(|\$\(/);
    assert.equal(escaped.replaceAll("\u200b", ""), "[a](command:b) $(c)");
  });

  it("replaces control characters in terminal output", () => {
    assert.equal(escapeForTerminal("é\t\x1b[2J\nb\r\n"), "é\t\ufffd[2J\r\nb\r\n");
  });
});
