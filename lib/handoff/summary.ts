import { Misuse } from '../base/errors.ts';
import { comparable } from '../base/plain.ts';
import { pathWithin } from '../files/read.ts';
import { FAILED, WORKED } from '../formats/handoff/labels.ts';
import type { HandoffRequest } from '../formats/writer-contract.ts';
import type { DirtyFile } from '../git/status.ts';
import { isStatePath } from '../project/project.ts';
import { safeLine } from '../secrets/redact.ts';
import { isSameText, matching } from '../task/matching.ts';
import { sameStepAs } from '../task/steps.ts';
import { type Fact, openTodos, type Task } from '../task/task.ts';

/** A line of a handoff. It is redacted already, but for a path from git, which is redacted only if it is shown. */
export interface Statement {
  text: string;
  /** Where it was copied from, such as `file:line`. One that was typed, in a flag or by hand, has none. */
  source?: string;
  /** Given on this command line. */
  isNew?: boolean;
  /** For a copy whose task is gone: the hash of the words that were copied. */
  key?: string;
}

export type Summary = ReturnType<typeof summarise>;

export const given = ({ flags }: HandoffRequest, flag: string): Statement[] =>
  (flags[flag] ?? []).map((text) => ({ text: safeLine(text), isNew: true }));

export function withoutRepeats(statements: Statement[]): Statement[] {
  const firsts = new Map<string, Statement>();
  for (const statement of statements) {
    const key = comparable(statement.text);
    if (statement.text && !firsts.has(key)) firsts.set(key, statement);
  }
  return [...firsts.values()];
}

/** Typed lines are all kept. Copied ones may be left out beyond `most`, since their source still has them. */
export function shortlist(statements: Statement[], most: number): { kept: Statement[]; left: Statement[] } {
  const copied = statements.filter(({ source }) => source);
  return { kept: [...statements.filter(({ source }) => !source), ...copied.slice(0, most)], left: copied.slice(most) };
}

export const pathInProject = ({ root, folder }: Task, file: string): string =>
  pathWithin(root, `${folder}/${file}`) ?? `${folder}/${file}`;

/** What the flags say, then what the task's notes say, newest first. */
export function summarise(request: HandoffRequest, task: Task | undefined) {
  const details = task?.details() ?? {};
  // A handoff made from notes in mid-merge would lack whatever is in conflict.
  task?.notes.refuseConflicts();
  const copied = (fact: Fact | undefined): Statement[] =>
    fact && task ? [{ text: safeLine(fact.text), source: `${pathInProject(task, fact.file)}:${fact.line}` }] : [];
  const from = (flag: string, ...lists: (Fact[] | Fact | undefined)[]): Statement[] =>
    withoutRepeats([...given(request, flag), ...lists.flat().flatMap(copied)]);
  const learned = [...(details.findings?.facts ?? []), ...(details.problems?.facts ?? [])];
  const withLabel = (label: string): Fact[] =>
    learned
      .filter(({ text }) => text.startsWith(label))
      .map((fact) => ({ ...fact, text: fact.text.slice(label.length) }));
  const { facts: decisions = [], pinned = 0 } = details.decisions ?? {};
  const observed = learned.filter(({ text }) => !text.startsWith(WORKED) && !text.startsWith(FAILED));
  const open = task ? openTodos(task) : [];
  const blocked = open.filter(({ state }) => state === 'blocked');
  const workable = open.filter(({ state }) => state !== 'blocked');
  const ticked = task?.todos.filter(({ state }) => state === 'done').reverse();
  return {
    goal: from('goal', task?.goal).slice(0, 1),
    next: from('next', task?.next).slice(0, 1),
    test: from('test', details.test).slice(0, 1),
    done: from('done', ticked?.length ? ticked : details.progress?.facts),
    todos: from('todo', workable),
    blockers: from('blocker', details.blockers, blocked),
    questions: from('question', details.questions),
    constraints: from('constraint', details.constraints),
    locked: from('decision', decisions.slice(0, pinned)),
    decisions: withoutRepeats(decisions.slice(pinned).flatMap(copied)),
    findings: from('finding', observed),
    worked: from('worked', withLabel(WORKED)),
    failed: from('failed', withLabel(FAILED)),
  };
}

/** A step that `--done` names, by all of its text or by some words, is no longer open or next. Nor is a `ticked` one next. */
export function settleSteps<Parts extends Pick<Summary, 'done' | 'todos' | 'next'>>(
  parts: Parts,
  ticked: string[] = [],
): Parts {
  const { done, todos, next } = parts;
  const open = withoutRepeats([...todos, ...next]);
  const named = done.map((step) => {
    // `--done backoff --todo "Test the backoff"` leaves the new step open.
    const nameable = open.filter(({ text, isNew }) => !isNew || isSameText(text, step.text));
    const [match, another] = step.isNew ? matching(nameable, ({ text }) => text, step.text) : [];
    return match && !another ? { ...step, text: match.text } : step;
  });
  const finished = new Set(named.filter(({ isNew }) => isNew).map(({ text }) => comparable(text)));
  const isLeft = ({ text }: Statement): boolean => !finished.has(comparable(text));
  const left = todos.filter(isLeft);
  const waiting = left.filter(({ text }) => !ticked.some(sameStepAs(text)));
  const [first] = next[0] && !isLeft(next[0]) ? waiting : next;
  return { ...parts, done: named, todos: left, next: first ? [first] : [] };
}

/** The uncommitted files, without those of any task's notes. */
export const dirtyWork = ({ project, status }: Pick<HandoffRequest, 'project' | 'status'>): DirtyFile[] =>
  status?.dirty.filter(({ path }) => !isStatePath(project, path)) ?? [];

export function requireGoal([goal]: Statement[]): string {
  if (!goal?.text) throw new Misuse('no goal is recorded here. Give one: --goal "..." --next "..."');
  return goal.text;
}

/** A flag that a format has no place for would otherwise be dropped in silence. */
export function refuseFlags({ flags }: HandoffRequest, format: string, names: string[]): void {
  const misplaced = names.find((name) => name in flags);
  if (misplaced) throw new Misuse(`--${misplaced} does not apply to --format ${format}`);
}

/** The first words of a text, as part of a file's name. */
export const slugOf = (text: string, fallback: string): string =>
  (text.toLowerCase().match(/[\p{L}\p{N}]{1,12}/gu) ?? [fallback]).slice(0, 5).join('-');
