import { errorMessage } from '../base/errors.ts';
import { exitPromptly, writeFully } from '../files/output.ts';
import type { Harness, Moment, Reply } from '../harness/harness.ts';
import { HARNESSES, harnessNamed } from '../harness/index.ts';
import { isSwitchedOff, loadConfig } from '../home/config.ts';
import { ownCommand } from '../home/folders.ts';
import { redact } from '../secrets/redact.ts';
import { noteActivity, withoutQuotes } from '../session/activity.ts';
import { useEarlyStatus } from '../session/early-status.ts';
import type { TaskCheck } from '../session/whereabouts.ts';
import { withSession } from '../session/with-session.ts';
import { lookForCompaction } from './compaction.ts';
import type { HookContext } from './hook.ts';
import { readPayload } from './payload.ts';
import { observeModel } from './pressure.ts';
import { catchUpWithLauncher } from './printed.ts';
import { restUnlessOwed } from './rest.ts';

type Handler = (hook: HookContext) => Reply | undefined | Promise<Reply | undefined>;

const GIT_PATIENCE_MS = 2000;
/** Where no record can be stored, any other hook would repeat itself at every call. */
const NEED_NO_RECORD: Moment[] = ['session-start', 'pre-compact', 'subagent-start'];

/** Another harness runs this hook, from the settings of the one that it was installed for. */
const isBorrowed = (harness: Harness): boolean =>
  HARNESSES.some((other) => other !== harness && process.env[other.hookVariables.signature ?? '']);

async function answer(
  harness: Harness,
  moment: Moment,
  handle: Handler,
  report: HookContext['report'],
  hasOpenTask?: TaskCheck,
): Promise<void> {
  const payload = await readPayload();
  const event = harness.parse(payload, moment);
  if (!event) return;
  const command = (): string => ownCommand(!harness.resetsPath);
  const call = { harness, moment, event, scope: process.argv[4] ?? 'global', hasOpenTask };
  let folder = '';
  const { result, isRecorded } = await withSession(call, async (located) => {
    const { project } = located;
    const hook: HookContext = { ...call, ...located, config: loadConfig().config, command, report, payload };
    folder = project.workFolder;
    if (project.worktree) project.worktree.patienceMs = GIT_PATIENCE_MS;
    useEarlyStatus(project.worktree);
    noteActivity(harness.name, moment, 'fired', folder);
    catchUpWithLauncher(hook);
    observeModel(hook);
    // In every hook, since each one moves the point from which the launcher looks.
    lookForCompaction(hook);
    const reply = await handle(hook);
    restUnlessOwed(hook);
    return reply;
  });
  if (!result || !(isRecorded || NEED_NO_RECORD.includes(moment))) return;
  writeFully(1, harness.format(moment, event, result));
  const sent = result.toModel ?? result.demand ?? result.toUser;
  if (sent) noteActivity(harness.name, moment, 'sent', folder, withoutQuotes(sent));
}

/** Runs one hook from payload to output. It always exits 0; `doctor` shows what went wrong. */
export async function runHook(moment: Moment, handle: Handler, hasOpenTask?: TaskCheck): Promise<never> {
  const harness = harnessNamed(process.argv[2]);
  if (harness && !isSwitchedOff() && !isBorrowed(harness)) {
    const report = (fault: string): void =>
      noteActivity(harness.name, moment, 'failed', process.env.PWD ?? '', redact(fault));
    await answer(harness, moment, handle, report, hasOpenTask).catch((error) => report(errorMessage(error)));
  }
  exitPromptly(0);
}
