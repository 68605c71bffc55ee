import { existsSync } from 'node:fs';
import { errorMessage } from '../base/errors.ts';
import { writeFully } from '../files/output.ts';
import type { Harness, Moment } from '../harness/harness.ts';
import { HARNESSES, harnessNamed } from '../harness/index.ts';
import { isSwitchedOff, loadConfig } from '../home/config.ts';
import { ownCommand } from '../home/folders.ts';
import { findProject } from '../project/project.ts';
import { redact } from '../secrets/redact.ts';
import { noteActivity } from '../session/activity.ts';
import { sleepUntilState } from '../session/gate.ts';
import { withSession } from '../session/lifecycle.ts';
import type { Answer, HookContext } from './hook.ts';
import { readPayload } from './payload.ts';

type Handler = (hook: HookContext) => Answer | undefined | Promise<Answer | undefined>;

// Without a record, any other hook would repeat itself at every call.
const NEED_NO_RECORD: Moment[] = ['session-start', 'pre-compact', 'subagent-start'];

const isBorrowed = (harness: Harness): boolean =>
  HARNESSES.some((other) => other !== harness && other.hookVariable && process.env[other.hookVariable]);

async function answer(harness: Harness, moment: Moment, handle: Handler, report: HookContext['report']): Promise<void> {
  const payload = await readPayload();
  const event = harness.parse(payload);
  if (!event) return;
  const cwd = event.cwd && existsSync(event.cwd) ? event.cwd : process.cwd();
  const project = findProject(cwd);
  if (!project) return sleepUntilState(event.sessionId);
  noteActivity(harness.name, moment, 'fired', cwd);
  const command = (): string => ownCommand(!harness.resetsPath);
  const { result, isRecorded } = await withSession(
    { project, harness, event, scope: process.argv[4] ?? 'global' },
    (session) => handle({ project, config: loadConfig().config, session, command, report, harness, event, payload }),
  );
  if (!result || !(isRecorded || NEED_NO_RECORD.includes(moment))) return;
  writeFully(1, harness.format(moment, event, result));
  const sent = result.forTheRecord ?? result.toModel ?? result.demand ?? result.toUser;
  if (sent) noteActivity(harness.name, moment, 'sent', cwd, sent);
}

/** Runs one hook from payload to output. It always exits 0; `doctor` shows what went wrong. */
export async function runHook(moment: Moment, handle: Handler): Promise<never> {
  const harness = harnessNamed(process.argv[2]);
  if (harness && !isSwitchedOff() && !isBorrowed(harness)) {
    const report = (fault: string): void =>
      noteActivity(harness.name, moment, 'failed', process.env.PWD ?? '', redact(fault));
    await answer(harness, moment, handle, report).catch((error) => report(errorMessage(error)));
  }
  process.exit(0);
}
