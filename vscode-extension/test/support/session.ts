import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before } from "node:test";
import { CodeServer, requireEnv } from "./codeServer.ts";
import { Workbench } from "./workbench.ts";

export interface Session {
  server: CodeServer;
  workbench: Workbench;
}

/** Starts one VS Code for the enclosing suite, and saves a screenshot after each test. */
export function useSession(
  options: Parameters<CodeServer["start"]>[0],
  prepareWorkspace: (server: CodeServer) => void,
): Session {
  const session: Partial<Session> = {};
  before(async () => {
    session.server = new CodeServer();
    prepareWorkspace(session.server);
    session.workbench = await Workbench.open(
      await session.server.start(options),
      session.server.workspaceDirectory,
    );
  });
  afterEach(async ({ name }) => {
    const screenshotPath = path.join(requireEnv("MIRLS_SCREENSHOTS"), `${name.replace(/\W+/g, "-")}.png`);
    fs.mkdirSync(path.dirname(screenshotPath), { recursive: true });
    await session.workbench?.page.screenshot({ path: screenshotPath });
    await session.workbench?.reset();
  });
  after(async () => {
    await session.workbench?.close();
    await session.server?.stop();
  });
  return session as Session;
}
