// What a moment costs with our part of the work taken out, which is the least that any change to that part could reach.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Wraps a moment, so that a changed copy takes the place of an installed file while the moment is timed. */
const standIn = (name, change) => (moment) => (stage, timed) => {
  const file = join(stage.session.box.home, '.local/share/carryover', name);
  const [copy, aside] = [`${file}.stand-in`, `${file}.original`];
  // Written once for all rounds, since a file that has just been written is slow to start.
  if (!stage.hasStandIn) writeFileSync(copy, change(readFileSync(file, 'utf8')), { mode: 0o755 });
  stage.hasStandIn = true;
  return moment(stage, (action) => {
    renameSync(file, aside);
    renameSync(copy, file);
    const runs = timed(action);
    renameSync(file, copy);
    renameSync(aside, file);
    return runs;
  });
};

/** Takes the payload and git's answer, and lets the launcher go, as the real hook does. */
const hookThat = (work) => `const fs = require('node:fs');
fs.readFileSync(0);
${work}
if (process.env.CARRYOVER_STATUS) fs.readFileSync(3);
for (const descriptor of [1, 2, 5]) fs.closeSync(descriptor);`;

const READ_NOTES = `const notes = fs.readdirSync('.task-state/main').filter((name) => name.endsWith('.md'));
notes.map((name) => fs.readFileSync('.task-state/main/' + name, 'latin1'));`;

export const emptyLauncher = standIn('hook', () => '#!/bin/sh\n');
export const oneProgram = standIn('hook', () => '#!/bin/sh\ngrep -q x /dev/null\nexit 0\n');
export const emptyHook = standIn('hook.cjs', () => hookThat(''));
export const readingHook = standIn('hook.cjs', () => hookThat(READ_NOTES));
export const loadedHook = standIn('hook.cjs', (code) => `process.env.CARRYOVER = 'off';\n${code}`);
