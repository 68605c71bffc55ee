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

const TAKE_INPUT = `const fs = require('node:fs');
const payload = JSON.parse(fs.readFileSync(0, 'utf8'));`;
const TAKE_STATUS = 'if (process.env.CARRYOVER_STATUS) fs.readFileSync(3);';
const LET_GO = 'for (const descriptor of [1, 2, 5]) fs.closeSync(descriptor);';

/** Reads the notes and the transcript as text, and stores the session's record again. */
const TOUCH_FILES = `for (const name of fs.readdirSync('.task-state/main'))
  if (name.endsWith('.md')) fs.readFileSync('.task-state/main/' + name, 'latin1');
const file = process.env.HOME + '/.local/state/carryover/sessions/' + (payload.session_id ?? payload.sessionId) + '.json';
const record = JSON.parse(fs.readFileSync(file, 'utf8'));
if (record.life.transcript) fs.readFileSync(record.life.transcript, 'latin1');
fs.writeFileSync(file + '.new', JSON.stringify(record));
fs.renameSync(file + '.new', file);`;

const SWITCH_OFF = "process.env.CARRYOVER = 'off';";

export const emptyLauncher = standIn('hook', () => '#!/bin/sh\n');
export const oneProgram = standIn('hook', () => '#!/bin/sh\ngrep -q x /dev/null\nexit 0\n');
export const emptyHook = standIn('hook.cjs', () => [TAKE_INPUT, TAKE_STATUS, LET_GO].join('\n'));
/** Our code is loaded, but does not run. */
export const readingHook = standIn('hook.cjs', (code) =>
  ['{', TAKE_INPUT, TOUCH_FILES, TAKE_STATUS, SWITCH_OFF, '}', code].join('\n'),
);
