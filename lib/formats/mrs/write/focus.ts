// Setting the goal, the status, the current phase and the next action in task_state.md.

import { hasSeveralLines, setStatus, setValue, writtenValue } from '../../../markdown/edit-value.ts';
import { escapeText, unescapeText } from '../../../markdown/escape.ts';
import { labelOf, leadingValue, remarksUnder, valueNamed } from '../../../markdown/sections.ts';
import { todoTitle } from '../../../markdown/todos.ts';
import { showable } from '../../../markdown/withhold.ts';
import { followingTodo, isPlaceholder, titleOfTodo, todosNamed, UNDECIDED } from '../../../task/focus.ts';
import { isSameText } from '../../../task/matching.ts';
import { openTodos } from '../../../task/task.ts';
import { type Ended, isAboutEndedWork, isSpent } from '../../change-todos.ts';
import { replacedEntry } from '../../old-plan.ts';
import { outdatesRemark } from '../../status-remark.ts';
import type { Changes } from '../../writer-contract.ts';
import { FILES } from '../layout.ts';
import { isOver, phaseNamed } from '../read/plan.ts';
import { todosOf } from '../read/todos.ts';
import { appendEntry } from './logs.ts';
import type { PendingFiles } from './pending-files.ts';
import { enterPhase, phaseAfter } from './plan.ts';

const [STATUS, PHASE, NEXT] = ['Status', 'Current Phase', 'Next Action'];

const stated = (pending: PendingFiles, title: string): string =>
  leadingValue(pending.open('state'), title.toLowerCase())?.text ?? '';

export const currentPhase = (pending: PendingFiles): string => stated(pending, PHASE);

/** Several lines are kept as they were written, with their lists and code. */
function logReplaced(pending: PendingFiles, title: string, written: string, reason?: string): void {
  const isBlock = written.includes('\n');
  const text = isBlock ? replacedEntry(title) : `${replacedEntry(title)} ${unescapeText(written)}`;
  appendEntry(pending, 'progress', text, { Reason: reason }, isBlock ? written : undefined);
}

/** The log keeps the earlier value if it `isWorthKeeping`, or was written by hand on several lines. */
function replace(pending: PendingFiles, title: string, value: string, isWorthKeeping = false): void {
  const earlier = writtenValue(pending.open('state'), title);
  if (isWorthKeeping || hasSeveralLines(earlier)) {
    logReplaced(pending, title, earlier);
    pending.report.push(`Moved the earlier ${title.toLowerCase()} to ${FILES.progress}`);
  }
  // Under "none", a remark would be read as the value.
  const hasRemarks = remarksUnder(pending.open('state'), title.toLowerCase()).length > 0;
  pending.change('state', (state) => setValue(state, title, value || (hasRemarks ? UNDECIDED : '')));
}

/** The plan may repeat the goal, and that copy would otherwise contradict the new one. */
export function changeGoal(pending: PendingFiles, goal: string, reason?: string): void {
  const hasCopy = labelOf(pending.peek('plan'), 'goal');
  const logged: string[] = [];
  for (const name of hasCopy ? (['state', 'plan'] as const) : (['state'] as const)) {
    const document = pending.open(name);
    const earlier = valueNamed(document, 'goal')?.text;
    if (earlier && ![goal, ...logged].some((text) => isSameText(text, earlier))) {
      logged.push(earlier);
      const written = writtenValue(document, 'Goal', 'whole');
      logReplaced(pending, 'Goal', written.includes('\n') ? written : escapeText(earlier), reason);
    }
    pending.set(name, setValue(document, 'Goal', goal, 'whole'));
  }
  if (reason && !logged.length) appendEntry(pending, 'progress', `Set the goal, because: ${reason}`);
}

export function putStatus(pending: PendingFiles, status: string): void {
  if (outdatesRemark(stated(pending, STATUS), status)) replace(pending, STATUS, status, true);
  else pending.change('state', (state) => setStatus(state, status));
}

function changePhase(pending: PendingFiles, wanted: string | undefined, ended: Ended[]): void {
  if (wanted) replace(pending, PHASE, enterPhase(pending, currentPhase(pending), wanted));
  if (!ended.length || wanted) return;
  const current = currentPhase(pending);
  const planned = phaseNamed(pending.peek('plan'), current);
  if (planned ? !isOver(planned) : !isAboutEndedWork(current, ended, todosOf(pending.open('state')))) return;
  const following = planned && phaseAfter(pending, planned);
  replace(pending, PHASE, following ? enterPhase(pending, current, following.section.title) : '');
}

function changeNext(pending: PendingFiles, changes: Changes, ended: Ended[]): void {
  const { next } = changes;
  if (next) replace(pending, NEXT, next);
  else if (!ended.length && !changes.todos.length && !changes.phase) return;
  const text = stated(pending, NEXT);
  const todos = todosOf(pending.open('state'));
  // A move to the phase of another todo leaves the next action's todo behind.
  const isOpenTodo = (name: string): boolean => todosNamed(openTodos({ todos }), name).length > 0;
  const isLeftBehind =
    !next && changes.phase && !isPlaceholder(text) && [text, currentPhase(pending)].every(isOpenTodo);
  if (!isLeftBehind && !isSpent(text, !!next, { todos, ended, added: changes.todos })) return;
  if (next) pending.report.push(`Not next, since that todo is finished: ${next}`);
  const following = followingTodo(todosOf(showable(pending.peek('state'))), currentPhase(pending));
  const title = following ? todoTitle(titleOfTodo(following)) : '';
  const saysMore = !!text && !isPlaceholder(text) && !todosNamed(todos, text).length;
  replace(pending, NEXT, title, saysMore);
  if (title) pending.report.push(`${NEXT}: ${title}`);
}

export function changeFocus(pending: PendingFiles, changes: Changes, ended: Ended[]): void {
  changePhase(pending, changes.phase, ended);
  changeNext(pending, changes, ended);
}
