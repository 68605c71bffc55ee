import { dayOf, minuteOf } from '../base/dates.ts';
import { count } from '../base/plain.ts';
import { savedTime } from '../checkpoint/last-save.ts';
import type { Selection } from '../project/selection.ts';
import { safeClip } from '../secrets/redact.ts';
import type { SessionContext } from '../session/context.ts';
import { isOpen, openTodos, type Task } from '../task/task.ts';
import { fitParts } from './budget.ts';
import { fenced, fencedInline, nextLabel, PROVENANCE, withinCaps } from './frame.ts';
import { textPart } from './task-digest.ts';

const short = (text: string | undefined, length: number): string => safeClip(text ?? 'Unknown', length);
const mainPath = ({ id, mainFile }: Task): string => short(id.endsWith(mainFile) ? id : `${id}/${mainFile}`, 80);
const newestFirst = (tasks: Task[]): Task[] =>
  tasks
    .map((task) => ({ task, time: savedTime(task) }))
    .sort((a, b) => b.time - a.time)
    .map(({ task }) => task);

/** For several open tasks with nothing to choose between them. */
function listDigest({ command, project }: SessionContext, tasks: Task[], budget: number): string {
  const open = newestFirst(tasks.filter(isOpen));
  const header = `carryover: this project has ${count(open.length, 'open task')}, and none is known to be this session's. If the user's request does not name one, ask before working on any. ${PROVENANCE}`;
  const footer = `To load one: ${command()} use NAME`;
  const rows = open
    .slice(0, 60)
    .map(
      (task, index) =>
        `${short(task.name, 50)}${index ? '' : ' (newest)'}: ${short(task.goal?.text, 110)} | ${nextLabel(task)}: ${short(task.next?.text, 80)} | ${task.status}, saved ${minuteOf(savedTime(task))}`,
    );
  const part = { ...textPart(`Tasks in ${short(project.root, 120)}`, 1, rows), total: open.length };
  return withinCaps(budget, (allowed) => {
    const assemble = (lines: string[]): string => `${header}\n${fenced(lines)}\n${footer}`;
    return assemble(fitParts([part], allowed - assemble([]).length));
  });
}

/** One line, however many tasks are finished or were never filled in. */
function finishedLine({ project, command }: SessionContext, tasks: Task[]): string {
  const [task] = newestFirst(tasks.filter(({ status }) => status === 'completed' || status === 'cancelled'));
  if (!task) return '';
  const [unticked] = task.status === 'completed' ? openTodos(task) : [];
  const facts = `${short(task.name, 40)} (${mainPath(task)}): ${short(task.goal?.text, 200)}${unticked ? ` | still unticked: ${short(unticked.text, 80)}` : ''}`;
  const others = project.refs.length > 1 ? ` For the project's other state: ${command()} list` : '';
  return `carryover: this task is ${task.status}, so there is nothing to resume (notes from disk): ${fencedInline(facts)}${others}`;
}

/** One line, however many tasks are dormant. It gives no goal or step that could be taken for an order. */
function dormantLine({ command }: SessionContext, tasks: Task[], dormant: Map<string, number>): string {
  const [id, since] = [...dormant].reduce((newest, next) => (next[1] > newest[1] ? next : newest));
  const file = mainPath(tasks.find((task) => task.id === id) as Task);
  const more = dormant.size > 1 ? ` and ${dormant.size - 1} more` : '';
  return `carryover: this project has old task notes (${fencedInline(file)}${more}), last saved ${dayOf(since)} and since overtaken by commits. Only if the user asks for that work, run: ${command()} restore`;
}

/** What is said of the project's tasks when none of them is this session's open one. */
export function withoutTaskDigest(
  context: SessionContext,
  { task, tasks, dormant = new Map() }: Selection,
  budget: number,
): string {
  const awake = tasks.filter(({ id }) => !dormant.has(id));
  if (!task && awake.some(isOpen)) return listDigest(context, awake, Math.floor(budget));
  return dormant.size && !task ? dormantLine(context, tasks, dormant) : finishedLine(context, tasks);
}
