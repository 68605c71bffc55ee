// A plan's status: what it says of itself, else what its steps show, and where the two disagree.

import { clip, count } from '../../base/plain.ts';
import { isLeft, isReady } from '../../markdown/step-lists.ts';
import { saysAllIsDone, statusInText } from '../../markdown/step-status.ts';
import { taskStatusOf } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import { type Phase, phaseNumber } from './phases.ts';
import type { Statements } from './statements.ts';

interface Steps {
  phases: Phase[];
  /** The checkboxes that belong to no phase. */
  loose: Todo[];
  current?: Phase;
  /** The plan's own next steps, and its line on what the current phase waits for. */
  stated: Todo[];
  wait?: Fact;
  /** There are unticked items that may or may not be work. */
  inDoubt: boolean;
}

export const saying = ({ file, line }: Fact, text: string): Fact => ({ file, line, text });

export const saysBlocked = (text: string): boolean => statusInText(text, true).meaning === 'blocked';

const statusIn = ({ text }: Fact): Status | undefined =>
  saysAllIsDone(text)
    ? 'completed'
    : (taskStatusOf(text) ?? (/in.progress\W*$/i.test(text.slice(-20)) ? 'active' : undefined));

/** From its status, or from a current phase such as "Complete". Beside a line of open work, "Done" heads a list. */
function ownStatus(statements: Statements): { status: Status; at: Fact } | undefined {
  const lines = statements.status();
  const at = lines[0] ?? statements.currentPhase();
  const status = at && statusIn(at);
  if (!status || (status === 'active' && !lines.length)) return undefined;
  return status === 'completed' && lines.some((line) => statusIn(line) === 'active') ? undefined : { status, at };
}

function inferredStatus({ phases, loose, current, stated, wait, inDoubt }: Steps): Status {
  const steps = [...phases, ...loose];
  const left = steps.filter(isLeft);
  if ((wait && saysBlocked(wait.text)) || current?.stated === 'blocked') return 'blocked';
  if (stated.length || current || left.some(isReady)) return 'active';
  if (inDoubt || !steps.length || left.some(({ state }) => !state)) return 'unknown';
  if (left.length) return phases.some((phase) => phase.stated === 'paused') ? 'paused' : 'blocked';
  return steps.some(({ state }) => state === 'done') ? 'completed' : 'cancelled';
}

export function statusOf(statements: Statements, steps: Steps): { status: Status; warnings: Fact[] } {
  const inferred = inferredStatus(steps);
  const own = ownStatus(statements);
  if (!own || (own.status === 'active' && inferred === 'blocked')) return { status: inferred, warnings: [] };
  const despite = (objection: string): Fact[] => [
    saying(own.at, `The status is given as "${clip(own.at.text, 80)}", but ${objection}.`),
  ];
  if (own.status === 'completed' && steps.current?.stated === 'doing')
    return { status: 'unknown', warnings: despite('a phase is marked as in progress') };
  // The word may be about the writing of the plan.
  const all = [...steps.phases.flatMap((phase) => [phase, ...phase.todos]), ...steps.loose];
  if (own.status === 'completed' && all.some(isReady) && all.every(isLeft))
    return { status: 'unknown', warnings: despite('no step is marked as done') };
  const isOutrun = own.status === 'active' && inferred === 'completed';
  return { status: own.status, warnings: isOutrun ? despite('every step is marked as done') : [] };
}

export function phaseContradictions(phases: Phase[], named: Fact | undefined, current: Phase | undefined): Fact[] {
  const warnings = phases.flatMap((phase) => {
    const open = phase.state === 'done' ? phase.todos.filter(isLeft).length : 0;
    const text = `"${clip(phase.text, 60)}" is marked complete but has ${count(open, 'unticked item')}.`;
    return open ? [saying(phase, text)] : [];
  });
  if (!named || !current || statusInText(named.text).meaning === 'done') return warnings;
  const [said, found] = [phaseNumber(named.text), phaseNumber(current.text)];
  if (!said || !found || `${said}.`.startsWith(`${found}.`)) return warnings;
  const text = `The current phase is given as "${clip(named.text, 60)}", but the phases' own statuses point to "${clip(current.text, 60)}".`;
  return [saying(named, text), ...warnings];
}
