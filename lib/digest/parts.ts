import { comparable } from '../base/plain.ts';
import { redact, safeLine } from '../secrets/redact.ts';
import { type Details, type Fact, type Log, openTodos, type Task } from '../task/task.ts';
import type { Line, Part } from './budget.ts';
import { safeSource } from './cite.ts';

/** More than this many lines of one part never fit. */
const MAX_LINES = 150;
const LATEST_DECISIONS = 3;
/** No rule on words can tell every time that an author has stopped ticking, so the reader gets to compare the two. */
const LATEST_TITLE = 'Latest entries, which the steps may not reflect';
const MARKS: Record<string, string> = { doing: '[in progress] ', blocked: '[blocked] ' };

const REASON_LABEL = /(?:;? |；|(?<=。))(?:reason|rationale|why|原因|理由)[:：]/i;
// Matches "statement" in "statement — reason". Text that starts with a date or an id has a title there instead.
const BEFORE_DASH = /^(?:\[pinned\] )?(?!\[|\d{4}|[A-Z]{1,3}-?\d)[^—]{25,}(?= — )/;
const SHORTEST_REASON_TO_CUT = 20;

/** Where a decision's reason begins. What was decided matters more than why. */
function reasonStart(text: string): number | undefined {
  const start = REASON_LABEL.exec(text)?.index ?? BEFORE_DASH.exec(text)?.[0].length;
  return start && text.length - start >= SHORTEST_REASON_TO_CUT ? start : undefined;
}

/** Redaction is slow and most lines never fit, so the text is redacted when it is first read. */
function lazyLine(fact: Fact, gistOf?: (text: string) => number | undefined): Line {
  let text: string | undefined;
  return {
    source: safeSource(fact),
    get text() {
      text ??= safeLine(fact.text);
      return text;
    },
    get gist() {
      return gistOf?.(this.text);
    },
  };
}

const lineFrom = (fact: Fact): Line => lazyLine(fact);
const decisionLine = (fact: Fact): Line => lazyLine(fact, reasonStart);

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

/** The open todos, less the one that is the next action. Any other repeats stay, as each is a piece of work. */
function todosBesideNext(task: Task): { title: string; todos: Fact[] } {
  const open = openTodos(task).sort((a, b) => Number(b.state === 'doing') - Number(a.state === 'doing'));
  const next = task.next && keyOf(task.next.text);
  // A blocked one stays, since only its mark says that the next action cannot start.
  const nextAt = open.slice(0, MAX_LINES).findIndex(({ text, state }) => state !== 'blocked' && keyOf(text) === next);
  if (nextAt >= 0) open.splice(nextAt, 1);
  const todos = open.map((todo) => ({ ...todo, text: (MARKS[todo.state] ?? '') + todo.text }));
  return { title: nextAt < 0 ? 'Open todos' : 'Other open todos', todos };
}

/** `total` counts `facts` and those that were not read. */
type List = Pick<Log, 'facts' | 'total'>;

const listOf = (facts: Fact[] = [], total = facts.length): List => ({ facts: facts.slice(0, MAX_LINES), total });

/** Leaves out the facts whose keys are in `seen`, and adds the others' keys to it. */
function unseen(seen: Set<string>, { facts, total }: List): List {
  const fresh: Fact[] = [];
  for (const fact of facts) {
    const key = keyOf(fact.text);
    if (!seen.has(key)) fresh.push(fact);
    seen.add(key);
  }
  return listOf(fresh, total - facts.length + fresh.length);
}

export function partOf(title: string, weight: number, essential: number, list: List, toLine = lineFrom): Part {
  return { title, weight, essential, total: list.total, lines: list.facts.map(toLine) };
}

/** A task's notes as the parts of a digest: the work that is open, then what is known, with nothing said twice. */
export function notesParts(task: Task, details: Details): { open: Part[]; known: Part[] } {
  const { decisions, findings, latest, problems, progress, resources } = details;
  const done = task.todos.filter(({ state }) => state === 'done');
  const { title, todos } = todosBesideNext(task);
  const seen = new Set<string>();
  const once = (facts?: Fact[], total?: number): List => unseen(seen, listOf(facts, total));
  const logOnce = (log: Log | undefined): List => once(pinnedFirst(log), log?.total);

  // Blockers are taken first, so that one with the words of the next action still shows that it is blocked.
  const open = [partOf('Blockers', 10, Infinity, once(details.blockers)), partOf(title, 7, Infinity, listOf(todos))];
  for (const fact of [task.goal, task.next, ...todos.slice(0, MAX_LINES)]) seen.add(keyOf(fact?.text ?? ''));
  const essentialDecisions = (decisions?.pinned ?? 0) + LATEST_DECISIONS;
  return {
    open: [
      partOf(LATEST_TITLE, 2, 1, once(latest?.facts, latest?.total)),
      ...open.map((part) => ({ ...part, isUrgent: true })),
    ],
    known: [
      { ...partOf('Constraints', 4, Infinity, once(details.constraints)), unranked: Infinity },
      { ...partOf('Decisions', 5, essentialDecisions, logOnce(decisions), decisionLine), unranked: decisions?.pinned },
      partOf('Commands', 2, Infinity, once(commandsOf(details))),
      { ...partOf('Resources', 3, Infinity, once(resources?.facts, resources?.total)), unranked: Infinity },
      partOf('Problems', 1, Math.min(3, problems?.pinned ?? 0), once(problems?.facts, problems?.total)),
      partOf('Findings', findings?.pinned ? 3 : 1, findings?.pinned ?? 0, logOnce(findings)),
      partOf('Open questions', 1, 2, once(details.questions)),
      partOf('Notes', 2, 3, once(details.notes)),
      partOf('Latest progress', 0.8, 0, once(progress?.facts, progress?.total)),
      partOf('Done', 0.5, 0, listOf(done.reverse())),
    ],
  };
}
