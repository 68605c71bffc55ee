import { dirname } from 'node:path';
import { blobIds, hashableContent, matchesBlob, matchesFingerprint, statsIn } from '../checkpoint/fingerprint.ts';
import { readFirstSeen } from '../checkpoint/first-seen.ts';
import { isAsAtEarlierSave } from '../checkpoint/last-save.ts';
import { mayHaveStashed } from '../git/reflog.ts';
import type { DirtyFile, GitStatus } from '../git/status.ts';
import { statsOf, type Worktree } from '../git/worktree.ts';
import type { Checkpoint } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';
import { hasReturned } from './stashed.ts';

// Whether one file is newer than a save: by its content where that is known, and otherwise by its time.

export interface DriftedFile {
  path: string;
  kind: DirtyFile['kind'] | 'committed';
  changedAt: number;
}

type Verdict = 'saved' | 'newer' | 'back from a stash';

/** What is known of the save. */
interface Save {
  time: number;
  exact: Checkpoint['exact'];
  /** The paths in which rewritten history differs from the saved revision, with their ids there. */
  differing?: Map<string, string>;
  /** For each submodule that has moved since, the files in which it differs. */
  submodules: Map<string, string[]>;
}

/** A deleted file goes by its folder. A renamed one keeps its mtime, so it goes by ctime. */
export function changeTime(worktree: Worktree, path: string, mayBeRenamed = false): number {
  const stats = statsIn(worktree, path);
  if (!stats) return path === '.' ? 0 : changeTime(worktree, dirname(path));
  // An mtime later than the ctime is from a clock that runs ahead.
  return mayBeRenamed ? stats.ctimeMs : Math.min(stats.mtimeMs, stats.ctimeMs);
}

const MAX_SEARCHED_FILES = 500;

/** Whether each of these contents, by git's id, is in some new and uncommitted file, as after a reset and a move. */
export function areInNewFiles({ worktree, dirty }: GitStatus, ids: (string | undefined)[]): boolean {
  const added = dirty.filter(({ kind }) => kind === 'new').slice(0, MAX_SEARCHED_FILES);
  const present = new Set<string | undefined>(
    added.flatMap(({ path }) => {
      const stats = statsIn(worktree, path);
      const content = stats && hashableContent(worktree, path, stats);
      return content ? blobIds(content) : [];
    }),
  );
  return ids.every((id) => present.has(id));
}

const RENAME_FOLLOWS_MS = 2000;

/** An editor renames the new notes into place, which renews the time of their folder, and so that of a deletion in it. */
const arrivalOf = ({ savedAt, savedIn = [], folder }: Task): number =>
  Math.max(
    ...savedIn
      .map((file) => statsOf(`${folder}/${file}`)?.ctimeMs ?? 0)
      .filter((time) => time < savedAt + RENAME_FOLLOWS_MS),
  );

export class FileJudge {
  readonly dirty: Set<string>;
  private readonly worktree: Worktree;
  /** When each deleted file was first missed. Nothing if no file is deleted. */
  private readonly deletions?: Map<string, number>;
  private readonly wasStashed: boolean;

  /** A file that last changed before `notBefore` counts as saved. */
  constructor(
    private readonly task: Task,
    { worktree, dirty }: GitStatus,
    private readonly save: Save,
    private readonly notBefore: number,
  ) {
    this.worktree = worktree;
    this.dirty = new Set(dirty.map(({ path }) => path));
    this.deletions = dirty.some(({ kind }) => kind === 'deleted') ? readFirstSeen(task.folder).deletions : undefined;
    this.wasStashed = !save.exact?.complete && mayHaveStashed(worktree, save.time);
  }

  /** `isKnownNewer` if it was committed after the notes, whatever its time says. */
  judge(path: string, kind: DriftedFile['kind'], isKnownNewer: boolean): { file: DriftedFile; verdict: Verdict } {
    const { worktree, deletions } = this;
    const asSaved = this.isAsSaved(path);
    const seenGone = (kind === 'deleted' && deletions?.get(`${worktree.top}/${path}`)) || Infinity;
    const changedAt = asSaved ? 0 : Math.min(seenGone, changeTime(worktree, path, kind === 'new' && !!deletions));
    const file = { path, kind, changedAt };
    if (asSaved || changedAt < this.notBefore) return { file, verdict: 'saved' };
    return { file, verdict: asSaved === false ? 'newer' : this.byTime(file, isKnownNewer) };
  }

  /** Nothing where the checkpoint does not know. */
  private isAsSaved(path: string): boolean | undefined {
    const { exact, differing, submodules, time } = this.save;
    const isSaved = (file: string): boolean =>
      changeTime(this.worktree, file) <= time || this.judge(file, 'committed', false).verdict === 'saved';
    if (submodules.has(path)) return submodules.get(path)?.every(isSaved);
    if (!exact) return undefined;
    const saved = exact.files.get(path);
    // All that is known of a file listed by name alone is that it was uncommitted.
    if (saved === '') return this.dirty.has(path);
    if (saved) return matchesFingerprint(this.worktree, path, saved, exact.time);
    // `git reset` makes committed files look new, though they are as they were.
    const id = differing?.get(path);
    if (id && matchesBlob(this.worktree, path, id, exact.time)) return true;
    return exact.complete ? false : undefined;
  }

  private byTime({ path, kind, changedAt }: DriftedFile, isKnownNewer: boolean): Verdict {
    const { task, worktree, save } = this;
    if (!isKnownNewer && changedAt <= save.time) return 'saved';
    if (isAsAtEarlierSave(task, worktree, path) || (kind === 'deleted' && changedAt <= arrivalOf(task))) return 'saved';
    const isBack = this.wasStashed && this.dirty.has(path) && hasReturned(worktree, path, save.time);
    return isBack ? 'back from a stash' : 'newer';
  }
}
