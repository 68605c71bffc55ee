import { numberAt } from '../base/json.ts';
import { howToSave } from '../digest/frame.ts';
import { readObjectIfAny } from '../files/read.ts';
import { recordsFolder } from '../home/folders.ts';
import { sessionKey, writeRecord } from '../home/records.ts';
import { type Allowance, LONG_SLEEP } from '../session/gate.ts';
import { USAGE, visitEvents } from '../session/transcript.ts';
import type { Task } from '../task/task.ts';
import type { HookContext } from './hook.ts';

const WARNING_SHARE = 0.8;
const TOKENS_PER_CALL = 3000;
const MAX_CALLS_UNMEASURED = 15;

const learnedFile = ({ session }: HookContext): string =>
  `${recordsFolder()}/compaction/${session.harness}.${sessionKey(session.model ?? 'any')}`;

/** The context in use since the last compaction. Notes the window on the way. */
function measure({ harness, session }: HookContext): number | undefined {
  let tokens: number | undefined;
  let rowsLeft = 4;
  visitEvents(session, USAGE, (event) => {
    if (event.kind === 'compaction') return false;
    if (event.kind !== 'usage') return true;
    tokens ||= event.tokens;
    session.contextWindow = event.window ?? session.contextWindow;
    return !tokens || (!session.contextWindow && --rowsLeft > 0);
  });
  if (session.transcript) session.contextWindow = harness.contextWindow?.(session.transcript) ?? session.contextWindow;
  return tokens;
}

/** An automatic compaction shows where this harness and model really compact. */
export function learnCompactionPoint(hook: HookContext): void {
  const tokens = measure(hook);
  if (tokens) writeRecord(learnedFile(hook), JSON.stringify({ tokens, window: hook.session.contextWindow }));
}

function compactionPoint(hook: HookContext): number | undefined {
  const window = hook.session.contextWindow;
  const learned = readObjectIfAny(learnedFile(hook));
  const fitsWindow = !window || (numberAt(learned, 'window') ?? window) === window;
  const points = [fitsWindow && numberAt(learned, 'tokens'), window && hook.harness.compactionPoint(window)];
  const known = points.filter((point): point is number => !!point && point > 0);
  return known.length ? Math.min(...known) : undefined;
}

export interface Pressure {
  /** The tokens in use, when that is near the point of compaction and the model has not been told. */
  nearAt?: number;
  /** How much may happen before it is worth measuring again. */
  allowance: Allowance;
}

export function measurePressure(hook: HookContext): Pressure {
  if (hook.session.warned || hook.config.drift === 'off') return { allowance: LONG_SLEEP };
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

export function takeWarning(hook: HookContext, task: Task, tokens: number): string {
  hook.session.warned = true;
  return `carryover: the context holds about ${Math.round(tokens / 1000)}k tokens, so compaction is near, and there is unsaved work. While you still have the detail, ${howToSave(hook, task)}`;
}
