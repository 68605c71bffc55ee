import { join } from 'node:path';
import fs from 'fs-extra';
import { identify } from '../../lib/base/process.ts';
import { restoreDigest } from '../../lib/digest/restore.ts';
import { projectFor } from '../../lib/project/project.ts';
import { keepTask, sessionSelection } from '../../lib/session/own-task.ts';
import { markRecent } from '../../lib/session/recent.ts';
import { newSession, saveSession } from '../../lib/session/record.ts';
import { transcriptText } from '../support/payloads.mjs';
import { repository } from '../support/repository.ts';

export const RUNNING = { endedAt: undefined, process: identify(process.pid) };
export const asLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
export const work = (request, file = 'src/a.js') => [{ request }, { edit: file }, { reply: 'Done.' }];

/** A project in which sessions are recorded and digests made in this process, without the hooks. */
export function world(options = {}) {
  const box = repository({ git: false, ...options });
  const faults = [];
  let clock = Date.now();

  /** A session that is over, unless `life` says otherwise. `content` is steps for `transcriptText`, or the file's text. */
  function session(id, content, { harness = 'claude', life = {}, ago = 0, ...fields } = {}) {
    const project = projectFor(box.project);
    const record = newSession(project, harness, id);
    const transcript = join(box.base, `${id}.jsonl`);
    clock = Math.max(clock, Date.now()) + 5;
    const time = clock - ago;
    fs.outputFileSync(transcript, typeof content === 'string' ? content : transcriptText(harness, content, time));
    fs.utimesSync(transcript, time / 1000, time / 1000);
    clock += Array.isArray(content) ? content.length : 0;
    Object.assign(record.life, { transcript, startedAt: time, endedAt: time, hadTranscript: true }, life);
    const { task } = sessionSelection(project, record);
    if (task) keepTask(record, task);
    Object.assign(record, fields);
    saveSession(record);
    markRecent(project, record);
    return record;
  }

  function digest({ as = undefined, harness = 'claude', chain = {}, config = {}, ...request } = {}) {
    const project = projectFor(box.project);
    const own = as ?? { ...newSession(project, harness, 'new'), chain };
    const context = {
      project,
      session: own,
      config: { budget: 4000, drift: 'remind', unsavedWork: true, withoutTask: true, ...config },
      command: () => 'carryover',
      report: (fault) => faults.push(fault),
    };
    return restoreDigest(context, sessionSelection(project, own), { occasion: 'startup', ...request }).then(
      ({ text }) => text,
    );
  }

  return { ...box, faults, session, digest, restore: (request = {}) => digest({ askedBy: 'restore', ...request }) };
}
