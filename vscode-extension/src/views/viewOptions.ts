// The choice of the stage and the selector, which apply to all views of a file.

import * as vscode from "vscode";
import { createChoiceItem } from "../choices";
import type { ViewOptions } from "../protocol";
import type { ViewModel } from "./viewModel";

const defaultOptions = { stage: "run", selector: "default" };

const optionDescriptions: Record<string, string | undefined> = {
  run: "the passes of the RUN line",
  legalized: "after the legalizer",
  regbank: "after register bank selection",
  selected: "after instruction selection",
  allocated: "after register allocation",
  frame: "with the prologue and epilogue",
  expanded: "after pseudo-instructions are expanded",
  asm: "assembly",
  default: "start from the function as it is written",
  globalisel: "GlobalISel, from the function's IR",
  fastisel: "FastISel, from the function's IR",
  selectiondag: "SelectionDAG, from the function's IR",
};

export function getOptionName(options: ViewOptions | undefined, option: keyof ViewOptions): string {
  return options?.[option] ?? defaultOptions[option];
}

export async function chooseViewOption(model: ViewModel, option: keyof ViewOptions): Promise<void> {
  const target = model.getTarget();
  if (!target) throw new Error("Open a .mir or .ll file first.");
  const { uri, position, selector } = target;
  // The default can be chosen even if the request fails, because the current choice may be the cause.
  const choices: Promise<string[]> = model.server
    .sendRequest("expansion", vscode.Uri.parse(uri), {
      position,
      selector: option === "stage" ? selector : undefined,
    })
    .then(
      (response) => response[`${option}s`],
      () => [],
    );
  const items = choices.then((names) =>
    [...new Set([defaultOptions[option], ...names])].map((name) =>
      createChoiceItem(name, name === getOptionName(target, option), optionDescriptions[name]),
    ),
  );
  const selectedItem = await vscode.window.showQuickPick(items, {
    placeHolder: option === "stage" ? "The stage to compile the function to" : "The instruction selector",
  });
  if (selectedItem)
    model.setOptions(uri, {
      [option]: selectedItem.label === defaultOptions[option] ? undefined : selectedItem.label,
    });
}
