import { readFileSync } from 'node:fs';
import { shellWord } from '../base/shell.ts';
import { modifiedAt } from '../files/read.ts';
import type { GitCommand } from '../git/command.ts';
import { statusCommand } from '../git/status.ts';
import type { Worktree } from '../git/worktree.ts';
import { runtimeFolder } from '../home/folders.ts';
import { readRecord, removeRecord, writeRecord } from '../home/records.ts';
import { folderNotes, TERMS_TIME, writeDated } from './gate.ts';

// Started by Node, `git status` costs a hook more than all its own work. So we leave a script, which the launcher runs
// beside the start of the next hook or save, or in a hook's place. It prints the worktree's path and git's output.

const LAUNCHER_OUTPUT = 3;
/** The launcher adds this once the script has succeeded. */
export const STATUS_END = '#end';
/** And this once it has given up waiting. */
export const STATUS_HUNG = '#hung';
const MAX_DEPENDENCIES = 12;

/**
 * The command is safe only for the configuration that it was made from. An unpacked archive can bring older times, so
 * each file's time must lie between two stamps, and not merely before the script's.
 */
function guard(folder: string, file: string, index: number): { test: string; stamps: [string, number][] } {
  const time = modifiedAt(file);
  const [path, before, after] = [file, `${folder}/before-${index}`, `${folder}/after-${index}`];
  if (!time) return { test: `[ ! -e ${shellWord(path)} ]`, stamps: [] };
  const latest = Math.min(time + 1000, TERMS_TIME);
  return {
    test: `[ ${shellWord(path)} -nt ${shellWord(before)} ] && [ ${shellWord(after)} -nt ${shellWord(path)} ] # ${time} ${latest > time}`,
    stamps: [
      [before, time - 1000],
      [after, latest],
    ],
  };
}

/** The launcher found no script, or the one that it ran gave no answer. */
let needsScript = !process.env.CARRYOVER_STATUS;

/** For a folder with no task, where few hooks wait for git, and running it would only slow the others. */
export function dropEarlyStatus(): void {
  if (process.env.CARRYOVER_STATUS) removeRecord(`${folderNotes()}/status`);
}

/** Leaves the script for this folder, unless it has one that works. For after any `readStatus`. */
export function keepEarlyStatus(worktree: Worktree | undefined): void {
  const folder = folderNotes();
  if (!folder || !needsScript) return;
  const command = worktree && statusCommand(worktree);
  if (!command || command.dependsOn.length > MAX_DEPENDENCIES) removeRecord(`${folder}/status`);
  else writeScript(folder, worktree.top, command);
}

function writeScript(folder: string, top: string, command: GitCommand): void {
  // Another version may ask git in another way.
  const guards = [...command.dependsOn, `${runtimeFolder()}/hooks/stop.cjs`].map((file, index) =>
    guard(folder, file, index),
  );
  const script = [
    ...guards.flatMap(({ test }) => [test, '[ $? = 0 ] || exit']),
    ...Object.entries(command.environment).map(([name, value]) =>
      value === undefined ? `unset ${name}` : `export ${name}=${shellWord(value)}`,
    ),
    `printf '%s\\n' ${shellWord(top)}`,
    `exec ${[command.program, ...command.args].map(shellWord).join(' ')}\n`,
  ].join('\n');
  if (readRecord(`${folder}/status`) === script) return;
  // Gone first, so that the old script never runs with the new stamps.
  removeRecord(`${folder}/status`);
  for (const [path, time] of guards.flatMap(({ stamps }) => stamps)) writeDated(path, '', time);
  writeRecord(`${folder}/status`, script);
}

/** Lets `readStatus` take what the launcher has started. Where that failed or was for another worktree, git is asked. */
export function useEarlyStatus(worktree: Worktree | undefined): void {
  if (!worktree || !process.env.CARRYOVER_STATUS) return;
  let output: string | undefined;
  worktree.statusOutput = () => {
    output ??= readFileSync(LAUNCHER_OUTPUT, 'utf8');
    const [start, end] = [`${worktree.top}\n`, `${STATUS_END}\n`];
    worktree.hasHung ||= output.startsWith(start) && output.endsWith(`${STATUS_HUNG}\n`);
    needsScript = !output.startsWith(start) || !output.endsWith(end);
    return needsScript ? undefined : output.slice(start.length, -end.length);
  };
}
