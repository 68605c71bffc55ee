import { join, relative } from 'node:path';
import fs from 'fs-extra';
import { readTask } from '../../lib/formats/read-task.ts';
import { findProject } from '../../lib/project/project.ts';
import { sandbox } from '../support/sandbox.ts';

export const MAIN = '.task-state/main';
export const FERRY = '.task-state-ferry';

/** A sandbox with a new task in the default slot. */
export function started(...flags: string[]) {
  const box = sandbox();
  box.ok('init', '--goal', 'Ship the kiosk', ...flags);
  return box;
}

export const taskIn = (box) => readTask(findProject(box.project).refs[0]);

export const texts = (facts) => facts.map(({ text }) => text);

export function edit(box, file: string, from: string | RegExp, to: string): void {
  const before = box.read(file);
  const after = before.replace(from, to);
  if (after === before) throw new Error(`${file} does not hold ${from}`);
  box.write(file, after);
}

export const append = (box, file: string, text: string): void => fs.appendFileSync(box.path(file), text);

/** Every file below a folder, by its path, one character a byte. */
export function filesIn(box, folder = '.'): Record<string, string> {
  const top = box.path(folder);
  const paths = fs.readdirSync(top, { recursive: true }).map((name) => join(top, name));
  return Object.fromEntries(
    paths
      .filter((path) => !path.includes('/.git/') && fs.lstatSync(path).isFile())
      .map((path) => [relative(top, path), fs.readFileSync(path, 'latin1')]),
  );
}

/** Options under which carryover's `nth` call of a function of node:fs runs `sabotage` first. */
export function sabotaged(box, name: string, nth: number, sabotage: string) {
  box.write(
    '../fault.cjs',
    `const fs = require('node:fs'), real = fs.${name}; let calls = 0;
     fs.${name} = (...args) => { if (++calls === ${nth}) { ${sabotage} } return real(...args); };`,
  );
  return { env: { NODE_OPTIONS: `--require ${box.path('../fault.cjs')}` } };
}
