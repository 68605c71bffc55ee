import { numberAt } from '../base/json.ts';
import { howToSave } from '../digest/frame.ts';
import { readObjectIfAny } from '../files/read.ts';
import { recordsFolder } from '../home/folders.ts';
import { sessionKey, writeRecord } from '../home/records.ts';
import { type Allowance, LONG_SLEEP, setAllowance } from '../session/gate.ts';
import { otherSessions } from '../session/recent.ts';
import type { Session } from '../session/record.ts';
import { latestOf } from '../session/transcript.ts';
import type { Task } from '../task/task.ts';
import { type HookContext, isUnawaited } from './hook.ts';

const WARNING_SHARE = 0.8;
const TOKENS_PER_CALL = 3000;
const MAX_CALLS_UNMEASURED = 15;
const ROWS_FOR_USAGE = 5;

const learnedFile = ({ session }: HookContext): string =>
  `${recordsFolder()}/compaction/${session.harness}.${sessionKey(session.pressure.model ?? 'any')}`;

/** Notes the model and its window, which only some payloads state. */
export function observeModel({ session: { pressure }, event }: HookContext): void {
  if (event.inSubagent) return;
  if (event.model && pressure.model && event.model !== pressure.model) pressure.point = undefined;
  pressure.model = event.model ?? pressure.model;
  pressure.window = event.contextWindow ?? pressure.window;
}

/** The tokens in use since the last compaction, now or at an earlier time. Notes the window on the way. */
function measure({ harness, session }: HookContext, time?: number): number | undefined {
  const { pressure, life } = session;
  const events = latestOf(session, 'usage', ROWS_FOR_USAGE).filter(({ at }) => !time || at <= time);
  const compaction = events.findIndex(({ kind }) => kind === 'compaction');
  const usages = events.slice(0, compaction < 0 ? undefined : compaction).filter((event) => event.kind === 'usage');
  const stated = life.transcript ? harness.contextWindow?.(life.transcript) : undefined;
  pressure.window = stated ?? usages.find(({ window }) => window)?.window ?? pressure.window;
  return usages.find(({ tokens }) => tokens)?.tokens;
}

/** An automatic compaction shows where this harness and model really compact. `beganAt` is for one that is over. */
export function learnCompactionPoint(hook: HookContext, beganAt?: number): void {
  const { pressure } = hook.session;
  const tokens = measure(hook, beganAt);
  if (!tokens) return;
  // The session keeps it too, since its model may be named only after the compaction.
  pressure.point = tokens;
  writeRecord(learnedFile(hook), JSON.stringify({ tokens, window: pressure.window }));
}

function compactionPoint(hook: HookContext): number | undefined {
  const { window, point } = hook.session.pressure;
  const learned = readObjectIfAny(learnedFile(hook));
  const fitsWindow = !window || (numberAt(learned, 'window') ?? window) === window;
  const points = [point, fitsWindow && numberAt(learned, 'tokens'), window && hook.harness.compactionPoint(window)];
  const known = points.filter((tokens): tokens is number => !!tokens && tokens > 0);
  return known.length ? Math.min(...known) : undefined;
}

function assess(hook: HookContext): { nearAt?: number; allowance: Allowance } {
  if (hook.session.pressure.warnedAt) return { allowance: LONG_SLEEP };
  const tokens = measure(hook);
  const point = compactionPoint(hook);
  if (!point) return { allowance: LONG_SLEEP };
  const headroom = Math.floor(point * WARNING_SHARE - (tokens ?? 0));
  // Near the point with nothing unsaved, edits wake the hook anyway.
  if (headroom <= 0) return { nearAt: tokens, allowance: { ...LONG_SLEEP, calls: MAX_CALLS_UNMEASURED } };
  // A transcript that lags has told us nothing yet, so look again soon.
  const calls = tokens ? Math.min(MAX_CALLS_UNMEASURED, Math.floor(headroom / TOKENS_PER_CALL)) : 1;
  return { allowance: { calls, bytes: headroom * hook.harness.payloadBytesPerToken } };
}

/** The tokens in use, if compaction is near and the model has not been told. Sets when to measure again. */
export function watchPressure(hook: HookContext): number | undefined {
  const { nearAt, allowance } = assess(hook);
  setAllowance(hook.session.id, allowance);
  return nearAt;
}

export function takeWarning(hook: HookContext, task: Task, tokens: number): string {
  Object.assign(hook.session.pressure, { warnedAt: Date.now(), wasUnawaited: isUnawaited(hook) });
  return `carryover: the context holds about ${Math.round(tokens / 1000)}k tokens, so compaction is near, and there is unsaved work. While you still have the detail, ${howToSave(hook, task)}`;
}

export function forgetWarning({ pressure }: Session): void {
  pressure.warnedAt = undefined;
}

/** An unawaited hook's text waits for the next request, even if a clear comes first. It cannot be taken back. */
export function lateWarningNotice({ project, session, event }: HookContext): string {
  const cleared =
    event.origin === 'clear'
      ? otherSessions(project, session.id).find(({ id }) => id === session.chain.replaced)
      : undefined;
  const warnedAt = cleared?.pressure.wasUnawaited && cleared.pressure.warnedAt;
  if (!warnedAt) return '';
  // After any of these there was another request, which took the warning.
  const isLate = !latestOf(cleared, 'work', 20).some(
    ({ kind, at }) => at > warnedAt && ['said', 'call', 'command', 'edit'].includes(kind),
  );
  return isLate ? '\nThe context was just cleared. Ignore any carryover warning here about its size.' : '';
}
