// Bundles the extension into dist/.

import { build } from "esbuild";
import fs from "node:fs";
import path from "node:path";

function readLicenseBanner(scriptPath) {
  return /^\/\*![^]*?\*\//.exec(fs.readFileSync(scriptPath, "utf8"))[0];
}

/** Returns the licence of each package that `bundles` include. */
function collectLicenseNotices(bundles) {
  const inputs = bundles.flatMap((bundle) => Object.keys(bundle.metafile.inputs));
  const packages = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
  );
  return [...packages].sort().map((directory) => {
    const { name, version, license, main } = JSON.parse(
      fs.readFileSync(path.join(directory, "package.json"), "utf8"),
    );
    const licenseFile = fs.readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
    const text = licenseFile
      ? fs.readFileSync(path.join(directory, licenseFile), "utf8")
      : readLicenseBanner(path.join(directory, main));
    return `${name} ${version} (${license})\n\n${text}`;
  });
}

fs.rmSync("dist", { recursive: true, force: true });
const commonOptions = { bundle: true, minify: true, metafile: true };
const bundles = await Promise.all([
  build({
    ...commonOptions,
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.cjs",
    external: ["vscode"],
    platform: "node",
    // The runtime of VS Code 1.91, the oldest supported. @types/node and @types/vscode match it.
    target: "node20",
  }),
  build({ ...commonOptions, entryPoints: ["webview/graph.ts", "webview/graph.css"], outdir: "dist" }),
]);
fs.writeFileSync("dist/THIRD-PARTY.txt", collectLicenseNotices(bundles).join("\n\n"));
