import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { comparable, count } from '../base/plain.ts';
import type { Document } from '../files/document.ts';
import { DETACHED } from '../formats/handoff/binding.ts';
import { isCopied, withoutSource } from '../formats/handoff/labels.ts';
import { PARTS, type Part, UNKNOWN } from '../formats/handoff/layout.ts';
import type { HandoffRequest } from '../formats/writer-contract.ts';
import { readCommits } from '../git/commits.ts';
import { readBase, readRemotes } from '../git/remotes.ts';
import { checkoutId, targetStats } from '../git/worktree.ts';
import { escapeText } from '../markdown/escape.ts';
import { restrictedSpans } from '../markdown/restricted.ts';
import { asFrontMatter } from '../markdown/yaml/write.ts';
import { isStatePath } from '../project/project.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import { namesFinishedTodo } from '../task/focus.ts';
import { identityOf, type Task } from '../task/task.ts';
import {
  dirtyWork,
  given,
  pathInProject,
  type Statement,
  settleSteps,
  shortlist,
  summarise,
  withoutRepeats,
} from './summary.ts';
import { type Line, linesOf, restOf, withTick } from './typed.ts';

const MAX_COPIED = 20;
const EARLIER = 'Before this handoff: ';
const STALENESS_RULE =
  'This handoff is stale in another repository, on another branch, or once the files differ from the revision and dirty paths above; `carryover orient` compares them. The repository then outranks it: read the diff, and reset nothing to match this file.';

const ALL_PARTS = Object.keys(PARTS) as Part[];
/** Parts that hold one value. */
const SINGLE: Part[] = ['goal', 'next', 'test', 'staleness'];
const MARKS: Partial<Record<Part, string>> = { done: '[x] ', todos: '[ ] ' };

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
function keptFrom(lines: Line[], part: Part, hasTask: boolean): Statement[] {
  return lines
    .filter(({ text }) => !isCopied(text) || (!hasTask && !['changed', 'sources'].includes(part)))
    .map(({ text, mark }) => ({
      mark,
      text: text && part === 'checked' && !text.startsWith(EARLIER) ? EARLIER + text : text,
    }));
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

/** The same for a line as it was written and as it is written again. */
const keyOf = (text: string): string => comparable(withoutSource(text).replace(EARLIER, '')).slice(0, 400);

/** `orphans` are the `earlier` lines that are gone, but have something typed below them. */
function renderPart(part: Part, statements: Statement[], earlier: Line[]): { body: string; orphans: Line[] } {
  const isSingle = SINGLE.includes(part);
  const { kept, left } = isSingle ? { kept: statements.slice(0, 1), left: [] } : shortlist(statements, MAX_COPIED);
  const unplaced = new Map<string, Line>();
  for (const { text, below } of earlier.filter((line) => line.below))
    unplaced.set(keyOf(text), { text, below: (unplaced.get(keyOf(text))?.below ?? '') + below });
  const takeBelow = (text: string): string => {
    const below = unplaced.get(keyOf(text))?.below ?? '';
    unplaced.delete(keyOf(text));
    return below;
  };
  const lines = kept.map(({ text, source, mark }) => {
    const box = part === 'todos' && mark?.trim() ? `[${mark}] ` : (MARKS[part] ?? '');
    const line = isSingle
      ? escapeText(text)
      : `- ${box}${escapeText(source ? `${safeClip(text, 500)} (source: ${source})` : text)}`;
    return line + takeBelow(text);
  });
  if (left[0]) lines.push(`\nAnd ${count(left.length, 'more item')} (source: ${escapeText(left[0].source ?? '')})`);
  return { body: (lines.join('\n') + takeBelow('')).trim() || UNKNOWN, orphans: [...unplaced.values()] };
}

/** Left in its part, a remark would pass for a step, or for a remark on another line. */
const orphanSection = ({ text, below }: Line): string =>
  `## Remarks on an earlier line: ${escapeText(withoutSource(text))}${below.replace(/^ {1,3}(?=\S)/gm, '')}`;

/**
 * A handoff of `task`, or of the flags alone. It takes the place of `previous`, and keeps what was typed into that.
 * `unknown` holds the titles of the parts that nothing gave a value, and `replaced` a line for each value that
 * the notes displaced.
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
  const earlierLines = (part: Part): Line[] => linesOf(earlier, part, SINGLE.includes(part) ? 1 : Infinity);
  // A single value names no source. But while the notes are untouched, one that differs from theirs was typed.
  const areNotesAsCopied = !!task && !!previous && lastTouched(task) < previous.savedAt;
  const replaced: string[] = [];
  for (const part of ALL_PARTS) {
    const kept = keptFrom(earlierLines(part), part, !!task).filter(
      ({ text }) => text && !isOver(text, part, request, task),
    );
    const [[now], [before]] = [parts[part], kept];
    const isContested = SINGLE.includes(part) && now?.source && before && keyOf(now.text) !== keyOf(before.text);
    if (isContested && !areNotesAsCopied) replaced.push(replacedLine(part, before.text, earlier));
    parts[part] = withoutRepeats(isContested && areNotesAsCopied ? kept : [...parts[part], ...kept]);
  }
  const settled = settleSteps(parts);
  const bodies = ALL_PARTS.map((part) => ({
    title: PARTS[part],
    ...renderPart(part, settled[part], earlierLines(part)),
  }));
  const binding = bindingOf(request, task, lineage);
  const { keys = [], opening, added = [] } = earlier ? restOf(earlier, Object.keys(binding)) : {};
  const blocks = [
    [asFrontMatter(binding).slice(0, -'\n---\n'.length), ...keys, '---'].join('\n'),
    opening || '# Task handoff',
    ...bodies.map(({ title, body }) => `## ${title}\n${body}`),
    ...added,
    ...bodies.flatMap(({ orphans }) => orphans.map(orphanSection)),
  ];
  return {
    text: `${blocks.join('\n\n')}\n`,
    replaced,
    unknown: bodies.filter(({ body }) => body === UNKNOWN).map(({ title }) => title),
  };
}
