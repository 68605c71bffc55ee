import { dayOf } from '../base/dates.ts';
import type { HandoffRequest } from '../formats/writer-contract.ts';
import type { DirtyFile } from '../git/status.ts';
import { asFrontMatter, asYaml } from '../markdown/yaml/write.ts';
import { safeClip } from '../secrets/redact.ts';
import { identityOf, type Task } from '../task/task.ts';
import { dirtyWork, type Statement, type Summary, shortlist } from './summary.ts';

export const OUTCOMES = ['SUCCEEDED', 'PARTIAL_PLUS', 'PARTIAL_MINUS', 'FAILED'] as const;

/** About 400 tokens. */
const TARGET_CHARACTERS = 1600;
const MAX_COPIED = 6;

/** What a ledger is written from, besides the flags. */
interface Origin {
  stream: string;
  task?: Task;
  /** The file of the task, when it is kept in another format. */
  notes?: string;
  /** The stream's last ledger, and the warnings that reading it gave. */
  prior?: string;
  gaps: string[];
}

/** Only a person can call a session a failure, and only a finished task is a success. */
export function deriveOutcome({ done, todos, blockers }: Summary, task: Task | undefined): (typeof OUTCOMES)[number] {
  if (task?.status === 'completed') return 'SUCCEEDED';
  const isMostlyDone = done.length > 0 && done.length >= todos.length;
  return isMostlyDone && !blockers.length && task?.status !== 'blocked' ? 'PARTIAL_PLUS' : 'PARTIAL_MINUS';
}

/** The format wants a decision or finding as a map of one entry, which `name: detail` can become. */
function asPair(text: string): string | Record<string, string> {
  const [, name, detail] = /^([^:]{1,60}): (.+)/s.exec(text) ?? [];
  return name && detail ? { [name]: detail } : text;
}

function bodyOf(request: HandoffRequest, summary: Summary, origin: Origin, limit: number): string {
  let omitted = 0;
  const some = (statements: Statement[], most = limit): string[] => {
    const { kept, left } = shortlist(statements, most);
    omitted += left.length;
    return kept.map(({ text, source }) => (source && most < Infinity ? safeClip(text, 100 + 40 * limit) : text));
  };
  const dirty = dirtyWork(request);
  const listed = ({ path, kind }: DirtyFile): Statement => ({
    text: kind === 'deleted' ? `${path} (deleted)` : path,
    source: 'git',
  });
  // Where the ledger is the task's only record, open work that it left out would be forgotten.
  const open = origin.notes ? limit + 2 : Infinity;
  const { status } = request;
  const fields = {
    goal: summary.goal[0]?.text,
    now: summary.next[0]?.text ?? '',
    test: summary.test[0]?.text ?? '',
    done_this_session: some(summary.done).map((task) => ({ task, files: [] })),
    blockers: some(summary.blockers, open),
    questions: some(summary.questions),
    decisions: some([...summary.locked, ...summary.constraints, ...summary.decisions]).map(asPair),
    findings: [...origin.gaps, ...some(summary.findings)].map(asPair),
    worked: some(summary.worked),
    failed: some(summary.failed),
    next: some(summary.todos, open),
    files: {
      created: some(dirty.filter(({ kind }) => kind === 'new').map(listed)),
      modified: some(dirty.filter(({ kind }) => kind !== 'new').map(listed)),
    },
    git: status && { branch: status.branch, commit: status.revision },
  };
  const rest = [origin.notes ?? origin.prior, 'git status'].filter(Boolean).join(' and ');
  return asYaml({ ...fields, notes: omitted ? `${omitted} more left out; see ${rest}` : undefined });
}

export function composeLedger(request: HandoffRequest, summary: Summary, origin: Origin, outcome: string): string {
  const isBlocked = summary.blockers.length > 0 || origin.task?.status === 'blocked';
  const header = asFrontMatter({
    session: origin.stream,
    date: dayOf(request.point.time),
    status: outcome === 'SUCCEEDED' ? 'complete' : isBlocked ? 'blocked' : 'partial',
    outcome,
    prior_ledger: origin.prior,
    source_task: origin.notes && origin.task?.id,
    source_id: origin.notes && origin.task && identityOf(origin.task),
  });
  for (let limit = MAX_COPIED; ; limit--) {
    const text = `${header}\n${bodyOf(request, summary, origin, limit)}`;
    if (text.length <= TARGET_CHARACTERS || limit === 1) return text;
  }
}
