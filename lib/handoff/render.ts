import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { comparable } from '../base/plain.ts';
import type { Document } from '../files/document.ts';
import { DETACHED } from '../formats/handoff/binding.ts';
import { PARTS, type Part, UNKNOWN } from '../formats/handoff/layout.ts';
import type { HandoffRequest } from '../formats/writer-contract.ts';
import { readCommits } from '../git/commits.ts';
import { readBase, readRemotes } from '../git/remotes.ts';
import { checkoutId, targetStats } from '../git/worktree.ts';
import { restrictedSpans } from '../markdown/restricted.ts';
import { stateOfMark } from '../markdown/todos.ts';
import { asFrontMatter } from '../markdown/yaml/write.ts';
import { isStatePath } from '../project/project.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import { namesFinishedTodo } from '../task/focus.ts';
import { identityOf, isFinished, type Task } from '../task/task.ts';
import { authorCopy, byItsLooks, copiesIn, keyOf, type TracedLine, trace, typedAuthor } from './copies.ts';
import { copiedWords, EARLIER, renderPart, SINGLE } from './render-part.ts';
import { citedNotes, setAside } from './set-aside.ts';
import { dirtyWork, given, pathInProject, type Statement, settleSteps, summarise, withoutRepeats } from './summary.ts';
import { linesOf, restOf, titleOfPart, withTick } from './typed.ts';

const STALENESS_RULE =
  'This handoff is stale in another repository, on another branch, or once the files differ from the revision and dirty paths above; `carryover orient` compares them. The repository then outranks it: read the diff, and reset nothing to match this file.';
/** The key of the rule as the first release worded it. */
const FIRST_RULE = '14szsum';

const ALL_PARTS = Object.keys(PARTS) as Part[];

/** What git knows beyond its status. */
export interface Lineage {
  remote?: string;
  /** Where the branch left the default one, and the paths of the work that it has committed since. */
  base?: string;
  committed: string[];
}

export async function readLineage({ project, status }: HandoffRequest): Promise<Lineage> {
  if (!status) return { committed: [] };
  const remotes = readRemotes(status.worktree);
  const remote = remotes.find(({ name }) => name === 'origin') ?? remotes[0];
  const base = await readBase(status.worktree, status.branch);
  const commits = (base && base !== status.revision && (await readCommits(status.worktree, base))) || [];
  const committed = commits.flatMap(({ paths }) => paths).filter((path) => !isStatePath(project, path));
  return { remote: remote && safeLine(remote.url), base, committed };
}

function bindingOf(request: HandoffRequest, task: Task | undefined, { remote, base }: Lineage): object {
  const { project, status, point, author } = request;
  const listed = Object.entries(point.files).map(([path, fingerprint]) => ({ path, fingerprint }));
  return {
    task: task?.id,
    task_identity: task && identityOf(task),
    written: new Date(point.time).toISOString(),
    author,
    repository: status?.worktree.top ?? UNKNOWN,
    checkout: status && checkoutId(status.worktree),
    remote,
    primary_folder: project.prefix.slice(0, -1) || '.',
    branch: status ? (status.branch ?? DETACHED) : UNKNOWN,
    base_revision: base ?? UNKNOWN,
    revision: status?.revision ?? UNKNOWN,
    dirty_paths: status ? listed : UNKNOWN,
    dirty_paths_omitted: dirtyWork(request).length - listed.length || undefined,
  };
}

function sourcesOf({ project }: HandoffRequest, task: Task | undefined): Statement[] {
  const guides = ['AGENTS.md', 'CLAUDE.md'].filter((file) => existsSync(join(project.workFolder, file)));
  return [
    ...(task ? [{ text: safeLine(pathInProject(task, task.mainFile)), source: "the task's notes" }] : []),
    ...guides.map((text) => ({ text, source: 'the project' })),
  ];
}

/**
 * The lines of the previous handoff that came from a flag or were typed by hand. Those that it copied from its task are
 * left out, to be copied afresh, unless there is no longer a task to copy from.
 */
function keptFrom(lines: TracedLine[], part: Part, hasTask: boolean): Statement[] {
  return lines.flatMap(({ text, source, key }): Statement[] => {
    if (source) return hasTask || ['changed', 'sources'].includes(part) ? [] : [{ text, source, key }];
    if (part === 'staleness' && key === FIRST_RULE) return [];
    return [{ text: text && part === 'checked' && !text.startsWith(EARLIER) ? EARLIER + text : text }];
  });
}

/** Whether an earlier line asks for a step that has since ended, or for a check that this call reports. */
function isOver(text: string, part: Part, request: HandoffRequest, task: Task | undefined): boolean {
  if (part === 'next') return namesFinishedTodo(task?.todos ?? [], text);
  const reports = (check: Statement): boolean => `${comparable(check.text)}:`.startsWith(`${comparable(text)}:`);
  return part === 'unchecked' && given(request, 'checked').some(reports);
}

/** By ctime, since a command such as `pause --next` changes the notes and keeps their mtime. */
const lastTouched = ({ folder, mainFile, savedIn = [] }: Task): number =>
  Math.max(...[mainFile, ...savedIn].map((file) => targetStats(join(folder, file))?.ctimeMs ?? 0));

function replacedLine(part: Part, text: string, earlier: Document | undefined): string {
  const quote = earlier && restrictedSpans(earlier).length ? '' : ` "${safeClip(text, 200)}"`;
  return `The task's notes replaced the ${PARTS[part].toLowerCase()}${quote}.`;
}

/**
 * A handoff of `task`, or of the flags alone. It takes the place of `previous`, and keeps what was typed into that.
 * `unknown` holds the titles of the parts that nothing gave a value, and `replaced` reports what was
 * displaced or moved.
 */
export function renderHandoff(request: HandoffRequest, lineage: Lineage, task?: Task, previous?: Task) {
  const earlier =
    previous && (request.flags.done ?? []).reduce(withTick, previous.notes.openToEdit(previous.mainFile, ''));
  const summary = summarise(request, task);
  const phase = task?.phase ? `; phase: ${safeLine(task.phase.text)}` : '';
  const parts: Record<Part, Statement[]> = {
    ...summary,
    nonGoals: given(request, 'non-goal'),
    state: task ? [{ text: task.status + phase, source: pathInProject(task, task.mainFile) }] : [],
    changed: [
      ...dirtyWork(request).map(({ path, kind }) => ({ text: path, source: `git, ${kind} and uncommitted` })),
      ...lineage.committed.map((path) => ({ text: path, source: 'git, committed since the base' })),
    ],
    protect: given(request, 'protect'),
    findings: [...summary.findings, ...summary.worked],
    checked: given(request, 'checked'),
    unchecked: given(request, 'to-check'),
    sources: sourcesOf(request, task),
    staleness: [{ text: STALENESS_RULE }],
  };
  // A single value names no source. But while the notes are untouched, one that differs from theirs was typed.
  const areNotesAsCopied = !!task && !!previous && lastTouched(task) < previous.savedAt;
  const listed = earlier && copiesIn(earlier);
  // Where no copies are listed, the notes may since have moved.
  const isOwnFile = (part: Part, source: string): boolean =>
    !listed || (!!citedNotes(task, source) && (part === 'state' || /:\d+$/.test(source)));
  const replaced: string[] = [];
  const traced = new Map<Part, TracedLine[]>();
  for (const part of ALL_PARTS) {
    const isSingle = SINGLE.includes(part);
    const current = parts[part].filter(({ source }) => source).map(copiedWords);
    const found = trace(linesOf(earlier, part, isSingle ? 1 : Infinity), part, listed ?? [], current);
    const lines = isSingle ? found : found.map((line) => byItsLooks(line, (source) => isOwnFile(part, source)));
    traced.set(part, lines);
    const kept = keptFrom(lines, part, !!task).filter(({ text }) => text && !isOver(text, part, request, task));
    const [[now], [before]] = [parts[part], kept];
    const isContested = isSingle && now?.source && before && keyOf(now.text) !== keyOf(before.text);
    if (isContested && !areNotesAsCopied) replaced.push(replacedLine(part, before.text, earlier));
    const typedFirst = part === 'staleness' || (isContested && areNotesAsCopied);
    parts[part] = withoutRepeats(typedFirst ? [...kept, ...parts[part]] : [...parts[part], ...kept]);
  }
  const ticked = (traced.get('todos') ?? []).flatMap(({ mark, text }) => (isFinished(stateOfMark(mark)) ? text : []));
  const settled = settleSteps(parts, ticked);
  const bodies = ALL_PARTS.map((part) => ({ part, ...renderPart(part, settled[part], traced.get(part) ?? []) }));
  const binding = {
    ...bindingOf({ ...request, author: (earlier && typedAuthor(earlier)) ?? request.author }, task, lineage),
    copied: [authorCopy(request.author), ...bodies.flatMap(({ copies }) => copies)].join(' '),
  };
  const { keys = [], opening, added = [] } = earlier ? restOf(earlier, Object.keys(binding)) : {};
  const aside = setAside(
    { orphans: bodies.flatMap(({ orphans }) => orphans), doubtful: bodies.flatMap(({ doubtful }) => doubtful) },
    () => Object.values(parts).flat().map(copiedWords),
    task,
  );
  const blocks = [
    [asFrontMatter(binding).slice(0, -'\n---\n'.length), ...keys, '---'].join('\n'),
    opening || '# Task handoff',
    ...bodies.map(({ part, body }) => `## ${titleOfPart(earlier, part)}\n${body}`),
    ...added,
    ...aside.blocks,
  ];
  const text = `${blocks.join('\n\n')}\n`;
  return {
    text: (earlier?.start ? '\ufeff' : '') + text.replaceAll('\n', earlier?.lineEnding ?? '\n'),
    replaced: [...replaced, ...aside.report],
    unknown: bodies.filter(({ body }) => body === UNKNOWN).map(({ part }) => PARTS[part]),
  };
}
