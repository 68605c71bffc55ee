import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { count, someOf } from '../base/plain.ts';
import { describeDrift } from '../drift/describe.ts';
import { type Drift, measureDrift } from '../drift/drift.ts';
import { CONFLICT, CONFLICT_FIX } from '../files/conflicts.ts';
import { pathWithin } from '../files/read.ts';
import { isCopied } from '../formats/handoff/labels.ts';
import { type Remote, readRemotes } from '../git/remotes.ts';
import { type GitStatus, readStatus } from '../git/status.ts';
import { ancestors } from '../git/worktree.ts';
import type { Selection } from '../project/selection.ts';
import { safeLine } from '../secrets/redact.ts';
import type { Project } from '../task/place.ts';
import { notesTime } from '../task/saved-state.ts';
import { type Fact, isOpen, type Task } from '../task/task.ts';
import { handoffsOf, pathOfHandoff } from './find.ts';
import { measureStaleness } from './staleness.ts';
import { dirtyWork, pathInProject } from './summary.ts';

/** From best to worst. */
const VERDICTS = ['sufficient', 'needs-correction', 'unsafe'] as const;

type Verdict = (typeof VERDICTS)[number];

/** A fact that keeps the verdict from being `sufficient`. */
interface Concern {
  verdict: Exclude<Verdict, 'sufficient'>;
  fact: string;
  fix: string;
}

export interface Cited {
  text: string;
  source: string;
}

export interface Orientation {
  root: string;
  branch?: string;
  revision?: string;
  remotes: Remote[];
  /** Without the tasks' own files. Nothing when git gave no answer. */
  dirty?: string[];
  /** From the repository's top down to where the command ran. */
  agentsFiles: string[];
  task?: string;
  outcome?: Cited;
  next?: Cited;
  test?: Cited;
  /** `test` before redaction: to run, never to show. */
  testCommand?: string;
  constraints: Cited[];
  /** Questions and blockers, which are for a person to settle. */
  unresolved: Cited[];
  handoffs: { path: string; stale: string[] }[];
  concerns: Concern[];
}

const NO_WORK = { constraints: [], unresolved: [], handoffs: [] };

export const verdictOf = ({ concerns }: Orientation): Verdict =>
  VERDICTS.findLast((verdict) => concerns.some((concern) => concern.verdict === verdict)) ?? 'sufficient';

export const correction = (fact: string, fix: string): Concern => ({ verdict: 'needs-correction', fact, fix });
const danger = (fact: string, fix: string): Concern => ({ verdict: 'unsafe', fact, fix });

const pathList = (paths: string[]): string => someOf(paths.map(safeLine), 6);

/** A temporary handoff is cited by its name alone, since its long path has a row of its own. */
const cite = (task: Task, { text, file, line }: Fact): Cited => ({
  text: safeLine(text),
  source: `${task.boundary ? file : pathInProject(task, file)}:${line}`,
});

function agentsChain(root: string, cwd: string): string[] {
  return ancestors(cwd)
    .reverse()
    .flatMap((folder) => ['AGENTS.override.md', 'AGENTS.md'].map((name) => join(folder, name)).find(existsSync) ?? [])
    .flatMap((path) => pathWithin(root, path) ?? []);
}

function repositoryConcerns(project: Project, status: GitStatus | undefined): Concern[] {
  if (project.worktree && !status) return [correction('git gave no status for this worktree.', 'Run git status.')];
  const conflicted = status?.dirty.filter((file) => file.conflicted).map(({ path }) => path) ?? [];
  return conflicted.length ? [danger(`Unresolved conflicts in ${pathList(conflicted)}.`, 'Settle them first.')] : [];
}

function idleConcerns(open: Task[], dirty: string[], unsure: string[] = []): Concern[] {
  if (open.length) {
    const fact = `There ${open.length > 1 ? 'are' : 'is'} ${count(open.length, 'open task')}, and none is known to be current: ${pathList(open.map(({ name }) => name))}.`;
    return [correction(fact, 'Ask which is meant, then: carryover use NAME')];
  }
  const fact = `${count(dirty.length, 'dirty path')} with no recorded outcome: ${pathList(dirty)}.`;
  const fix = 'Keep the work, and ask its owner to commit or describe it: carryover handoff --goal "..." --next "..."';
  if (dirty.length) return [correction(fact, fix)];
  const doubt = `Under a git filter, so whether they changed is Unknown: ${pathList(unsure)}.`;
  return unsure.length ? [correction(doubt, 'Run git status.')] : [];
}

/**
 * Being in the wrong place is unsafe. Work that the notes do not mention only needs writing down. A clone that lacks
 * the saved revision contradicts nothing.
 */
function driftConcerns({ branch, lostRevision, gap, ...work }: Drift, subject: string, fix: string): Concern[] {
  return [
    ...describeDrift({ branch, lostRevision }).map((fact) =>
      danger(fact, 'Ask which branch is meant before changing anything.'),
    ),
    ...describeDrift(work, subject).map((fact) => correction(fact, fix)),
    ...(gap === 'git failed' ? describeDrift({ gap }).map((fact) => correction(fact, 'Run git log.')) : []),
  ];
}

async function compareHandoff(project: Project, written: Task, status: GitStatus) {
  const { drift, elsewhere, unbound, facts: stale } = await measureStaleness(project, written, status);
  const fix = 'The repository outranks it. Read the diff, then run: carryover handoff (or add --discard)';
  const found = elsewhere
    ? [danger(elsewhere, fix)]
    : [...unbound.map((fact) => correction(fact, fix)), ...driftConcerns(drift, 'the handoff', fix)];
  const concerns = found.map((each) => (stale.length ? { ...each, fact: `The handoff is stale. ${each.fact}` } : each));
  return { written, stale, concerns };
}

/** `pending` is git's status, which is awaited only after the notes have been read, so that the two overlap. */
async function orientOnTask(project: Project, task: Task, pending: Promise<GitStatus | undefined>) {
  const written = handoffsOf(project, task);
  const detailed = [...new Set([task, ...written])].map((each) => ({ ...each.details(), ...each }));
  const status = await pending;
  const compared = status ? await Promise.all(written.map((each) => compareHandoff(project, each, status))) : [];
  const current = compared.find(({ stale }) => !stale.length)?.written;
  // Facts come from the task and from a handoff that still holds. Where both give one, the newer of the two wins.
  const trusted = detailed.filter(({ id }) => id === task.id || id === current?.id);
  const sources = trusted.toSorted((a, b) => notesTime(b) - notesTime(a));
  const cited = (pick: (source: (typeof sources)[number]) => Fact[] | Fact | undefined): Cited[] =>
    sources
      .flatMap((source) => [pick(source) ?? []].flat().map((fact) => cite(source, fact)))
      .filter(({ text }) => !isCopied(text) || sources.length === 1);
  const [outcome, next, test] = (['goal', 'next', 'test'] as const).map((field) => cited((each) => each[field])[0]);
  // A handoff describes the repository itself, so the age of the notes adds nothing to its verdict.
  const drift = status && !written.length && (await measureDrift(project, task, status));
  const named = (file: string): string => pathInProject(task, file);
  const concerns = [
    ...compared.flatMap((each) => each.concerns),
    ...(drift ? driftConcerns(drift, 'the notes', 'Read the diff, then bring the notes up to date.') : []),
    ...(outcome ? [] : [correction(`${named(task.mainFile)} records no outcome.`, 'Write the goal there.')]),
    ...(next ? [] : [correction(`${named(task.mainFile)} records no next action.`, 'Write it there.')]),
    ...[...task.notes.unreadable].map(([file, cause]) =>
      correction(`${named(file)} ${cause}.`, 'Run: carryover verify'),
    ),
    ...task.notes
      .conflicts()
      .map(({ file, line }) => danger(`${named(file)}:${line} ${CONFLICT}.`, `${CONFLICT_FIX}.`)),
    ...cited(({ id, warnings }) => (id === task.id ? warnings : [])).map(({ text, source }) =>
      correction(text, `See ${source}.`),
    ),
  ];
  return {
    task: task.name,
    outcome,
    next,
    test,
    // A handoff holds only a redacted copy of its task's command, so the task is asked first.
    testCommand: trusted.map((each) => each.test?.text).find((command) => command && safeLine(command) === test?.text),
    constraints: cited(({ constraints }) => constraints),
    unresolved: cited(({ blockers = [], questions = [] }) => [...blockers, ...questions]),
    handoffs: compared.map(({ written, stale }) => ({ path: pathOfHandoff(written), stale })),
    concerns,
  };
}

/** Compares what the notes say with the repository. It writes nothing. */
export async function orient(project: Project, cwd: string, { task, tasks }: Selection): Promise<Orientation> {
  const { worktree } = project;
  const pending = readStatus(worktree);
  const onTask = task && isOpen(task) && (await orientOnTask(project, task, pending));
  const status = await pending;
  const root = worktree?.top ?? project.root;
  const dirty = dirtyWork({ project, status }).map(({ path }) => path);
  const work = onTask || {
    ...NO_WORK,
    concerns: idleConcerns(task ? [] : tasks.filter(isOpen), dirty, status?.unsure),
  };
  return {
    root,
    branch: status?.branch,
    revision: status?.revision,
    remotes: worktree ? readRemotes(worktree) : [],
    dirty: status && dirty,
    agentsFiles: agentsChain(root, cwd),
    ...work,
    concerns: [...repositoryConcerns(project, status), ...work.concerns],
  };
}
