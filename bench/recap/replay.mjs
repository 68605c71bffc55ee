// Plays a recorded session through the installed hooks, as if it had just happened in a new project.
import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { Meter } from '../speed/meter.mjs';
import { Session } from '../speed/session.mjs';
import { rowsOf } from './rows.mjs';

const inJson = (text) => JSON.stringify(text).slice(1, -1);

/** What `carryover restore` prints afterwards, with the project's path as the session knew it. */
export async function restoredFrom(box, path, { harness, cwd: recordedCwd }, hasTask) {
  const cwd = box.repository(randomUUID().slice(0, 8));
  if (hasTask) box.run({ argv: ['carryover', 'init', '--goal', 'Finish what was asked'], cwd });
  const session = new Session({ box, meter: new Meter(box), harness, cwd });
  session.launch();
  session.fire(session.dialect.prompt('Here is the first request.'));

  rmSync(session.transcript);
  for await (const row of rowsOf(path)) {
    const line = JSON.stringify(row.timestamp ? { ...row, timestamp: new Date().toISOString() } : row);
    appendFileSync(
      session.transcript,
      `${recordedCwd?.length > 1 ? line.replaceAll(inJson(recordedCwd), cwd) : line}\n`,
    );
  }
  session.fire(session.dialect.stop(''));
  session.quit();

  const text = box.run({ argv: ['carryover', 'restore'], cwd, codes: [0, 1] }).stdout.trimEnd();
  for (const used of [session.transcript, cwd]) rmSync(used, { recursive: true });
  return { length: text.length, text: text.replaceAll(cwd, () => recordedCwd ?? cwd) };
}
