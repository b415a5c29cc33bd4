// Runs each command with the cursor in a body, in the IR and in a comment, on a valid and on a
// broken file. To keep CI short, the six cases of a command rotate through its entry points; with
// MIRLS_ALL_ENTRY_POINTS=1, each case uses all of them.

import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator } from "playwright-core";
import type { Session } from "../support/session.ts";
import { waitForText, type Workbench } from "../support/workbench.ts";

interface CommandCase {
  title: string;
  hasTitleButton?: boolean;
  lens?: RegExp;
  /** Answers the command's prompts. */
  answerPrompts?: (workbench: Workbench) => Promise<void>;
  getResult: (workbench: Workbench) => Locator;
  valid: RegExp;
  broken: RegExp;
  /** Reverts an effect that closing the views does not. */
  undo?: (workbench: Workbench, isValid: boolean) => Promise<void>;
}

const cursors = { body: [21, 6], IR: [5, 6], comment: [1, 3] } as const;
const opcodeError = /line 22: .*G_ADDD/;

function findSourceOrNotification(workbench: Workbench): Locator {
  return workbench.getEditorLines().first().or(workbench.notifications);
}

async function undoEdit(workbench: Workbench, isValid: boolean): Promise<void> {
  if (isValid) await workbench.pressKeys("Control+Z");
}

const commandCases: CommandCase[] = [
  {
    title: "Show Expansion",
    hasTitleButton: true,
    getResult: (workbench) => workbench.getEditorLines(1),
    valid: /SH1ADD/,
    broken: opcodeError,
  },
  {
    title: "Show Pipeline",
    hasTitleButton: true,
    lens: /Show pipeline/,
    getResult: (workbench) => workbench.getPane("Pipeline"),
    valid: /module\.mir[^]*instruction-select/,
    broken: opcodeError,
  },
  {
    title: "Show Control-Flow Graph",
    hasTitleButton: true,
    getResult: (workbench) => workbench.webview.locator("#canvas"),
    valid: /G_ADD\s/,
    broken: /G_ADDD/,
  },
  {
    title: "Why Is This Here?",
    hasTitleButton: true,
    getResult: (workbench) => workbench.getPane("Why"),
    valid: /module\.mir[^]*sh1add/,
    broken: opcodeError,
  },
  {
    title: "Show Cross-Reference Listing",
    getResult: (workbench) => workbench.sidebar.or(workbench.quickPick),
    valid: /G_SHL %0, %1|%sum = add|The symbol to list/,
    broken: /G_SHL %0, %1|%sum = add|The symbol to list/,
  },
  {
    title: "Toggle Liveness in This Function",
    lens: /Show liveness/,
    getResult: (workbench) => workbench.getEditorGroup(0),
    valid: /^(?=[^]*Hide liveness)[^]*last use/,
    broken: /Hide liveness/,
    undo: (workbench) => workbench.clickLens(/Hide liveness/, workbench.getEditorGroup(0), /Show liveness/),
  },
  {
    title: "Run Test",
    lens: /Run test/,
    getResult: (workbench) => workbench.notifications.or(workbench.findVisible(".test-error-content-widget")),
    valid: /module\.mir passed/,
    broken: /G_ADDD/,
    undo: (workbench) => workbench.runCommand("Test: Clear All Results"),
  },
  {
    title: "Update CHECK Lines",
    getResult: findSourceOrNotification,
    valid: /CHECK-NEXT: \[\[SH1ADD/,
    broken: /The checks were not updated/,
    undo: undoEdit,
  },
  {
    title: "Simplify File",
    getResult: findSourceOrNotification,
    valid: /^(?![^]*exposesReturnsTwice)[^]*triple/,
    broken: /llc fails on the test/,
    undo: undoEdit,
  },
  {
    title: "Make a Test from This Function",
    getResult: (workbench) => workbench.quickPick.or(workbench.notifications),
    valid: /machine-scheduler|instruction-select|riscv-isel/,
    // The IR of the broken file is valid.
    broken: /instruction-select\s*changed|llc rejects triple\(\): .*G_ADDD/,
  },
  {
    title: "Reduce the Failure to a Test",
    getResult: (workbench) => workbench.notifications,
    valid: /llc does not fail/,
    broken: /G_ADDD/,
    // Each run adds two notifications, and VS Code shows at most three in 800 ms.
    undo: () => sleep(800),
  },
  {
    title: "Compare with Another LLVM or Other Flags",
    async answerPrompts(workbench) {
      await workbench.pickItem("Other llc flags…");
      await workbench.submitInput(/flags to add/, "-mattr=-zba");
    },
    getResult: (workbench) => workbench.getPane("Comparison"),
    valid: /module\.mir[^]*triple\(\)\s*instructions/,
    broken: /broken\.mir[^]*G_ADDD/,
  },
  {
    title: "Choose RUN Line",
    getResult: (workbench) => workbench.quickPick,
    valid: /RUN 1\s*CHECK/,
    broken: /RUN 1\s*CHECK/,
  },
];

async function scrollUpAndClickLens(workbench: Workbench, title: RegExp): Promise<void> {
  // A lens has an ID once it has a command.
  const lens = workbench.findVisible(".codelens-decoration a[id]").getByText(title);
  await waitForText(lens, title, () => workbench.pressKeys("Alt+PageUp"));
  await lens.click();
}

function listEntryPoints(
  workbench: Workbench,
  { title, hasTitleButton, lens }: CommandCase,
): (() => Promise<void>)[] {
  return [
    () => workbench.runFromContextMenu("MIR", title),
    () => workbench.runCommand(`MIR: ${title}`),
    ...(hasTitleButton ? [() => workbench.clickTitleButton(title)] : []),
    ...(lens ? [() => scrollUpAndClickLens(workbench, lens)] : []),
  ];
}

export function registerEntryPointTests(session: Session): void {
  for (const [fileIndex, file] of ["module.mir", "broken.mir"].entries()) {
    const isValid = fileIndex === 0;
    for (const command of commandCases) {
      it(`runs ${command.title} in ${file} from its entry points`, async () => {
        const { workbench } = session;
        const entryPoints = listEntryPoints(workbench, command);
        for (const [cursorIndex, [line, column]] of Object.values(cursors).entries()) {
          for (const [entryIndex, runCommand] of entryPoints.entries()) {
            const isInRotation = entryIndex === (3 * fileIndex + cursorIndex) % entryPoints.length;
            if (!isInRotation && !process.env.MIRLS_ALL_ENTRY_POINTS) continue;
            await workbench.goToPosition(file, line, column);
            await runCommand();
            await command.answerPrompts?.(workbench);
            await waitForText(command.getResult(workbench), isValid ? command.valid : command.broken);
            await command.undo?.(workbench, isValid);
            await workbench.closeViews();
          }
        }
      });
    }
  }
}
