import { comparable } from '../base/plain.ts';
import { redact, safeLine } from '../secrets/redact.ts';
import { type Details, type Fact, type Log, openTodos, type Task, type Todo } from '../task/task.ts';
import type { Line, Part } from './budget.ts';
import { safeSource } from './cite.ts';

/** More than this many lines of one part never fit. */
const MAX_LINES = 150;
const MARKS: Record<Todo['state'], string> = { open: '', doing: '[in progress] ', blocked: '[blocked] ', done: '' };

export const lineFrom = (fact: Fact): Line => ({ text: safeLine(fact.text), source: safeSource(fact) });

const REASON_LABEL = /(?:;? |；|(?<=。))(?:reason|rationale|why|原因|理由)[:：]/i;
// After a date or an id, a dash follows a title, and the decision is still to come.
const BEFORE_DASH = /^(?:\[pinned\] )?(?!\[|\d{4}|[A-Z]{1,3}-?\d)[^—]{25,}(?= — )/;
const SHORTEST_REASON_TO_CUT = 20;

/** What was decided matters before why. */
function withGist(line: Line): Line {
  const gist = REASON_LABEL.exec(line.text)?.index ?? BEFORE_DASH.exec(line.text)?.[0].length;
  return gist && line.text.length - gist >= SHORTEST_REASON_TO_CUT ? { ...line, gist } : line;
}

export function pinnedFirst(log: Log | undefined): Fact[] {
  return (log?.facts ?? []).map((fact, index) =>
    index < (log?.pinned ?? 0) ? { ...fact, text: `[pinned] ${fact.text}` } : fact,
  );
}

/** A block of commands gives one line each. It is redacted whole first, as a key may span lines. */
const commandsOf = ({ commands = [], test }: Details): Fact[] => [
  ...(test ? [{ ...test, text: `Test: ${test.text}` }] : []),
  ...commands.flatMap((fact) =>
    redact(fact.text)
      .split('\n')
      .filter((text) => text.trim())
      .map((text) => ({ ...fact, text })),
  ),
];

/** Equal for two spellings of one line. Of a long one, only the start and the length are compared. */
const keyOf = (text: string): string => comparable(text.slice(0, 500)) + (text.length > 500 ? text.length : '');

const partOf = (title: string, weight: number, essential: number, facts: Fact[], total = facts.length): Part => ({
  title,
  weight,
  essential,
  lines: facts.slice(0, MAX_LINES).map(lineFrom),
  total,
});

/** Two todos with the same words are two pieces of work. Only the next action is taken out, and the title says so. */
function todoPart(task: Task, done: Todo[]): Part {
  const doneTexts = new Set(done.map(({ text }) => comparable(text)));
  // One that the notes list as both open and done is reported as an error, and is not offered as work.
  const hasContradiction =
    task.todos.length > done.length && done.length > 0 && task.check(true).some(({ severity }) => severity === 'error');
  const todos = openTodos(task)
    .filter(({ text }) => !hasContradiction || !doneTexts.has(comparable(text)))
    .sort((a, b) => Number(b.state === 'doing') - Number(a.state === 'doing'))
    .map((todo) => ({ ...todo, text: MARKS[todo.state] + todo.text }));
  const next = task.next && keyOf(task.next.text);
  const nextAt = todos.slice(0, MAX_LINES).findIndex(({ text }) => keyOf(text) === next);
  if (nextAt >= 0) todos.splice(nextAt, 1);
  return partOf(nextAt < 0 ? 'Open todos' : 'Other open todos', 5, Infinity, todos);
}

/** A task's notes as the parts of a digest: what is open, then what is known. What is known is said once. */
export function notesParts(task: Task, details: Details): { open: Part[]; known: Part[] } {
  const said = new Set<string>();
  const part = (title: string, weight: number, essential: number, facts: Fact[] = [], total = facts.length): Part => {
    const candidates = facts.slice(0, MAX_LINES);
    const fresh = candidates.filter(({ text }) => said.size < said.add(keyOf(text)).size);
    return partOf(title, weight, essential, fresh, total - candidates.length + fresh.length);
  };
  const logPart = (title: string, weight: number, essential: number, log: Log | undefined): Part =>
    part(title, weight, essential, log?.facts, log?.total);

  const done = task.todos.filter(({ state }) => state === 'done');
  // Blockers come before anything counts as said: one that repeats the next action tells that it is blocked.
  const open = [part('Blockers', 7, Infinity, details.blockers), todoPart(task, done)];
  for (const fact of [task.goal, task.next, ...(open[1]?.lines ?? [])]) said.add(keyOf(fact?.text ?? ''));

  const { decisions, findings, problems } = details;
  const constraints = part('Constraints', 3, Infinity, details.constraints);
  const decided = part('Decisions', 4, (decisions?.pinned ?? 0) + 3, pinnedFirst(decisions), decisions?.total);
  return {
    open: open.map((openPart) => ({ ...openPart, isUrgent: true })),
    known: [
      constraints,
      { ...decided, lines: decided.lines.map(withGist) },
      part('Commands', 2, Infinity, commandsOf(details)),
      logPart('Resources', 3, Infinity, details.resources),
      logPart('Problems', 1, Math.min(3, problems?.pinned ?? 0), problems),
      part('Findings', findings?.pinned ? 3 : 1, findings?.pinned ?? 0, pinnedFirst(findings), findings?.total),
      part('Open questions', 1, 2, details.questions),
      part('Notes', 1, 0, details.notes),
      logPart('Latest progress', 0.8, 0, details.progress),
      partOf('Done', 0.5, 0, done.slice(-6).reverse(), done.length),
    ],
  };
}
