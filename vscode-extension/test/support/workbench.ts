// Drives VS Code through keyboard and mouse input, and reads its DOM.
/// <reference lib="dom" />

import assert from "node:assert/strict";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Browser, type FrameLocator, type Locator, type Page } from "playwright-core";
import { findOnPath } from "../../src/executables.ts";

const timeoutMs = Number(process.env.MIRLS_EDITOR_TIMEOUT_MS ?? 30_000);

const startupTimeoutMs = 180_000;

/** Retries `assertion` until it does not throw, for at most `timeoutMs`. */
export async function waitUntil(assertion: () => unknown): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      await assertion();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(50);
  }
}

export async function getText(locator: Locator): Promise<string> {
  const texts = await locator.evaluateAll((elements: HTMLElement[]) =>
    elements.flatMap((element) => {
      // An editor reuses the elements of its lines, so their order in the DOM is arbitrary.
      const parts = element.matches(".view-lines") ? ([...element.children] as HTMLElement[]) : [element];
      return parts.sort((a, b) => a.offsetTop - b.offsetTop).map((part) => part.innerText);
    }),
  );
  return texts.join("\n").replaceAll("\u00a0", " ");
}

/** Waits until the text of `locator` matches `expected`, calling `trigger` before each retry. */
export function waitForText(
  locator: Locator,
  expected: RegExp,
  trigger?: () => Promise<void>,
): Promise<void> {
  return waitUntil(async () => {
    const isMatching = async () => expected.test(await getText(locator));
    if (trigger && !(await isMatching())) {
      await trigger();
      for (let attempt = 0; attempt < 30 && !(await isMatching()); attempt++) await sleep(100);
    }
    assert.match(await getText(locator), expected);
  });
}

export class Workbench {
  private readonly browser: Browser;
  readonly page: Page;
  private readonly workspaceDirectory: string;

  private constructor(browser: Browser, page: Page, workspaceDirectory: string) {
    this.workspaceDirectory = workspaceDirectory;
    this.browser = browser;
    this.page = page;
  }

  static async open(url: string, workspaceDirectory: string): Promise<Workbench> {
    const browser = await chromium.launch({
      executablePath: process.env.MIRLS_CHROMIUM ?? findOnPath("chromium"),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-gpu",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    });
    try {
      const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
      page.setDefaultTimeout(timeoutMs);
      await page.goto(url, { timeout: startupTimeoutMs });
      await page
        .locator(".explorer-folders-view")
        .getByText("add.mir")
        .waitFor({ timeout: startupTimeoutMs });
      return new Workbench(browser, page, workspaceDirectory);
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  findVisible(selector: string): Locator {
    return this.page.locator(selector).filter({ visible: true });
  }

  get status(): Locator {
    return this.findVisible("[id='mirls.mirls.status']");
  }

  get notifications(): Locator {
    return this.findVisible(".notification-list-item");
  }

  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  get cursorStatus(): Locator {
    return this.findVisible("[id='status.editor.selection']");
  }

  get quickPick(): Locator {
    return this.findVisible(".quick-input-widget");
  }

  get sidebar(): Locator {
    return this.findVisible(".part.sidebar");
  }

  get diffLines(): Locator {
    return this.findVisible(".monaco-diff-editor .view-lines");
  }

  getPane(title: "Pipeline" | "Why" | "Comparison"): Locator {
    return this.findVisible(
      `[id='workbench.view.extension.mirls${title === "Pipeline" ? "" : `-${title.toLowerCase()}`}']`,
    );
  }

  getSidebarRow(text: string | RegExp): Locator {
    return this.sidebar.locator(".monaco-list-row", { hasText: text }).first();
  }

  /** `column` is zero-based. */
  getEditorGroup(column: number): Locator {
    return this.findVisible(".editor-group-container").nth(column);
  }

  getEditorLines(column = 0): Locator {
    return this.getEditorGroup(column).locator(".view-lines");
  }

  /** The lines that are highlighted as linked to the cursor. */
  getHighlightedLines(column: number): Promise<string[]> {
    return this.getEditorGroup(column).evaluate((group) =>
      [...group.querySelectorAll(".view-overlays [class*=TextEditorDecorationType]")].flatMap(
        (decoration) => {
          const lines =
            decoration
              .closest(".lines-content")
              ?.querySelectorAll<HTMLElement>(":scope > .view-lines > .view-line") ?? [];
          return [...lines]
            .filter((line) => line.style.top === decoration.parentElement?.style.top)
            .map((line) => line.innerText.replaceAll("\u00a0", " ").trim());
        },
      ),
    );
  }

  waitForHighlight(column: number, expected: RegExp): Promise<void> {
    return waitUntil(async () =>
      assert.match((await this.getHighlightedLines(column)).sort().join("\n"), expected),
    );
  }

  typeText(text: string): Promise<void> {
    return this.page.keyboard.type(text);
  }

  clickTitleButton(name: string, column = 0): Promise<void> {
    return this.getEditorGroup(column).locator(".editor-actions").getByRole("button", { name }).click();
  }

  /** Opens the context menu of the focused editor or list, and selects `names` in it and in its submenus. */
  async runFromContextMenu(...names: string[]): Promise<void> {
    // A menu lists only the commands that were enabled when it opened.
    await waitUntil(async () => {
      await this.pressKeys("Escape", "Shift+F10");
      await this.getMenuItem(names[0] ?? "").waitFor({ timeout: 3000 });
    });
    for (const name of names) await this.selectMenuItem(name);
  }

  /** A menu ignores clicks for a moment after it opens, but not keys. */
  async selectMenuItem(name: string): Promise<void> {
    const item = this.getMenuItem(name);
    await waitUntil(async () => {
      await item.hover();
      assert.match((await item.getAttribute("class")) ?? "", /focused/);
    });
    await this.pressKeys("Enter");
  }

  async reloadWindow(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.runCommand("Developer: Reload Window")]);
    // The Testing icon appears once the extension is active.
    await this.findVisible(".activitybar [aria-label^=Testing]")
      .first()
      .waitFor({ timeout: startupTimeoutMs });
  }

  async expandSidebarRow(text: string): Promise<void> {
    await waitUntil(async () => {
      const row = this.getSidebarRow(text);
      if ((await row.getAttribute("aria-expanded")) === "false")
        await row.locator(".monaco-tl-twistie").click();
      assert.equal(await row.getAttribute("aria-expanded"), "true");
    });
  }

  /** VS Code shows a hidden tree's old rows until it has refreshed them, so this waits for `file`. */
  async openPipelineStep(file: string, pass: string): Promise<void> {
    await this.getSidebarRow(file).waitFor();
    await this.getSidebarRow(pass).click();
  }

  async pressKeys(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Selects the item `label` in the open quick pick. */
  async pickItem(label: string): Promise<void> {
    await this.findVisible(".quick-input-box input").fill(label);
    await this.getQuickPickItem(label).click();
  }

  async submitInput(prompt: RegExp, text: string): Promise<void> {
    await waitForText(this.quickPick, prompt);
    await this.findVisible(".quick-input-box input").fill(text);
    await this.pressKeys("Enter");
  }

  runCommand(title: string): Promise<void> {
    return this.pickFromQuickOpen(title, `>${title}`);
  }

  async goToPosition(file: string, line: number, column = 1): Promise<void> {
    // A search by name uses a cached list of files, which lacks those that a test has written.
    await this.pickFromQuickOpen(
      path.basename(file),
      `${path.join(this.workspaceDirectory, file)}:${line}:${column}`,
    );
    await waitForText(this.cursorStatus, new RegExp(`Ln ${line}, Col ${column}\\b`));
    await waitForText(this.status, /LLVM|llc|mirls/);
  }

  /** Retries the click: VS Code first renders cached code lenses, which have no command. */
  clickLens(title: RegExp, resultLocator: Locator, expected: RegExp): Promise<void> {
    return waitForText(resultLocator, expected, () =>
      this.findVisible(".codelens-decoration a").getByText(title).first().click(),
    );
  }

  async pickFromLens(title: RegExp, label: string): Promise<void> {
    await this.clickLens(title, this.findVisible(".quick-input-list"), new RegExp(label));
    await this.pickItem(label);
  }

  waitForHover(expected: RegExp): Promise<void> {
    return waitForText(this.findVisible(".monaco-hover"), expected, () =>
      this.pressKeys("Control+K", "Control+I"),
    );
  }

  /** Retries, because VS Code cancels the request when new diagnostics arrive. */
  waitForCodeActions(expected: RegExp): Promise<void> {
    return waitForText(this.findVisible(".action-widget"), expected, () =>
      this.pressKeys("Escape", "Control+."),
    );
  }

  /** Closes the side bar, the panel and the notifications, and focuses the first editor group. */
  hideViews(): Promise<void> {
    return this.pressKeys("Escape", "F7");
  }

  /** Also closes the editors outside the first group. */
  async closeViews(): Promise<void> {
    await this.hideViews();
    await waitUntil(async () => {
      await this.pressKeys("F8");
      assert.equal(await this.findVisible(".editor-group-container").count(), 1);
    });
  }

  /** Waits until the Testing panel shows the result of the item `name` as outdated. */
  async waitForOutdatedResult(name: string): Promise<void> {
    await this.runCommand("Testing: Focus on Test Explorer View");
    await this.getSidebarRow(name).locator(".computed-state.retired").waitFor();
  }

  /** Closes every editor, and discards unsaved changes. */
  async reset(): Promise<void> {
    await this.pressKeys("Escape");
    await this.closeViews();
    const tabs = this.findVisible(".tab");
    for (let tabCount = await tabs.count(); tabCount > 0; tabCount = await tabs.count()) {
      await this.pressKeys("F6");
      await waitUntil(async () => assert.ok((await tabs.count()) < tabCount));
    }
  }

  private getMenuItem(name: string): Locator {
    return this.page
      .locator(".monaco-menu .action-item", { has: this.page.getByLabel(name, { exact: true }) })
      .last();
  }

  private getQuickPickItem(label: string): Locator {
    return this.findVisible(".quick-input-list .label-name").getByText(label, { exact: true }).first();
  }

  /** Retries, because the palette lists only the commands that were enabled when it opened. */
  private async pickFromQuickOpen(label: string, query: string): Promise<void> {
    const input = this.findVisible(".quick-input-box input");
    await waitUntil(async () => {
      if (await input.count()) await this.pressKeys("Escape");
      await this.pressKeys("F1");
      await input.fill(query, { timeout: 10_000 });
      await this.getQuickPickItem(label).waitFor({ timeout: query.startsWith(">") ? 10_000 : timeoutMs });
    });
    // A real click waits for two frames, and would leave the pointer over the editor.
    await this.getQuickPickItem(label).dispatchEvent("click");
  }
}
