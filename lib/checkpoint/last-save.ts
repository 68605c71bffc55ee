import type { Stats } from 'node:fs';
import { DAY, MINUTE, parseDate } from '../base/dates.ts';
import { type JsonObject, numberAt } from '../base/json.ts';
import type { Notes } from '../files/notes.ts';
import { modifiedAt } from '../files/read.ts';
import { currentBranch, targetStats, type Worktree, worktreeAround } from '../git/worktree.ts';
import { type Checkpoint, notesTime, type SavedState } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';
import { hasArrived } from './arrival.ts';
import {
  checkpointFrom,
  hashWithFormatting,
  isHashOf,
  notesHash,
  type SavePoint,
  storedCheckpoint,
  worktreeKey,
} from './checkpoint.ts';
import { matchesFingerprint } from './fingerprint.ts';
import { readFirstSeen, seenCheckpoints } from './first-seen.ts';

// The one rule for when a task was saved. A save is a change to what its files say, by command or by hand.
// One that git has only brought here is told apart in arrival.ts.

interface SavedFiles {
  /** Those that describe the present, in the order of the checkpoint's `notes` hash. */
  current: string[];
  /** In the order of its `logs` hash. They can be large, so they are read only if their times leave a doubt. */
  logs?: string[];
  /** The one of `current` that holds the checkpoint line. */
  holder?: string;
}

/** Some file systems keep times to two seconds. */
const FILE_TIME_TICK_MS = 2000;
/** Files that git writes this far apart may still come from one checkout. */
export const CHECKOUT_TAKES_MS = MINUTE;

/** A file cannot have been written after it arrived here, whatever a clock that runs ahead has stamped on it. */
export const notAfterArrival = (time: number, file: Stats | undefined): number =>
  file && time > file.ctimeMs + FILE_TIME_TICK_MS ? file.ctimeMs : time;

export function lastSave(notes: Notes, { current, logs = [], holder }: SavedFiles): SavedState {
  const savedIn = [...current, ...logs];
  const stats = new Map(savedIn.map((file) => [file, targetStats(`${notes.folder}/${file}`)]));
  const mtimeOf = (file: string): number => stats.get(file)?.mtimeMs ?? 0;
  const writtenAt = (file: string): number => notAfterArrival(mtimeOf(file), stats.get(file));
  const newest = (files: string[]): number => Math.max(0, ...files.map(writtenAt));
  const opened = (files: string[]) => files.map((file) => notes.open(file));
  const stored = holder ? storedCheckpoint(notes.open(holder), notes.folder) : undefined;

  /** `time`, unless the notes were seen to say the same before it, as when git has stashed and restored them. */
  function firstSeen(time: number): Pick<SavedState, 'savedAt' | 'writtenAt' | 'earlierSave' | 'savedVersion'> {
    const savedVersion = (hash = notesHash): string => `${hash(opened(savedIn))}.${stored?.time ?? ''}`;
    const { versions, arrivals, returnedAt } = readFirstSeen(notes.folder);
    const saveOf = (seen: number): number => Math.min(seen, arrivals.get(String(seen)) ?? seen);
    const times = [...versions.values()];
    if (times.includes(time)) return { savedAt: saveOf(time), writtenAt: time };
    const seenAt = versions.size && (versions.get(savedVersion()) ?? versions.get(savedVersion(hashWithFormatting)));
    const first = Math.min(time, seenAt || time);
    const earlier = times.filter((seen) => seen < time && seen !== returnedAt).map(saveOf);
    const earlierSave = seenAt ? undefined : Math.max(0, ...earlier);
    return { savedAt: saveOf(first), writtenAt: first, earlierSave, savedVersion };
  }
  if (!holder || !stored) return { savedIn, isByFileTime: true, ...firstSeen(newest(savedIn)) };

  const stated = numberAt(stored, 'time') ?? 0;
  const time = notAfterArrival(stated, stats.get(holder));
  // A save gives its files the checkpoint's time, which spares the hashes until something touches them.
  const isTouched = (file: string): boolean => Math.round(mtimeOf(file)) !== stated;
  const areTouched = current.some(isTouched);

  function editedLogs({ logs: hash }: JsonObject): string[] {
    const later = logs.filter((file) => isTouched(file) && writtenAt(file) > time);
    if (hash) return later.length && !isHashOf(hash, opened(logs)) ? later : [];
    // The first release recorded no hash of the logs.
    return areTouched ? later.filter((file) => writtenAt(file) > newest(current) + CHECKOUT_TAKES_MS) : later;
  }
  const isEdited = !(stated > 0) || (areTouched && !isHashOf(stored.notes, opened(current)));
  const edited = [...(isEdited ? current : []), ...editedLogs(stored)];
  const files = { savedIn, checkpointFile: holder };
  if (edited.length)
    return { ...files, isByFileTime: true, ...firstSeen(newest(edited)), checkpoint: checkpointFrom(stored) };
  const written = Math.min(numberAt(stored, 'written') ?? 0, Date.now());
  const mayHaveArrived = isTouched(holder) && isFromElsewhere(stored, notes.folder);
  const seen = (mayHaveArrived || time !== stated) && firstSeen(written || time);
  const takenAt = seen && !written ? notesTime(seen) : time;
  return {
    ...files,
    ...seen,
    savedAt: Math.min(takenAt, seen ? seen.savedAt : time),
    ...(written && { writtenAt: written }),
    checkpoint: checkpointFrom(stored, takenAt),
  };
}

function isFromElsewhere(stored: JsonObject, folder: string): boolean {
  const worktree = worktreeAround(folder);
  return !!worktree && !!stored.worktree && stored.worktree !== worktreeKey(worktree);
}

const isEditedIn = (worktree: Worktree | undefined, checkpoint: Checkpoint | undefined): boolean =>
  !!worktree && !checkpoint?.exact && checkpoint?.worktree === worktreeKey(worktree);

/** The date to show. A clone or a copy resets file times, so notes that are kept by hand go by the date they state. */
export function savedTime(task: Task): number {
  const { savedOn, checkpoint, root } = task;
  const time = notesTime(task);
  // Only a command keeps the stated date current, so it is out of date once such notes are edited by hand.
  if (!savedOn || checkpoint?.exact || (checkpoint && isEditedIn(worktreeAround(root), checkpoint))) return time;
  const stated = parseDate(savedOn);
  // The writer's time zone may be a day ahead of ours.
  return stated && stated < time + DAY ? stated : time;
}

/**
 * The checkpoint of the last save. After an edit by hand that is the one which a hook took, as far as it goes. Otherwise
 * the edit supersedes a command's checkpoint, if it was made here and since the last change of branch.
 */
export function standingCheckpoint(task: Task, worktree: Worktree | undefined): Checkpoint | undefined {
  const { checkpoint, savedAt, isByFileTime, folder } = task;
  if (!worktree || checkpoint?.exact) return checkpoint;
  const taken = isByFileTime ? seenCheckpoints(folder, worktree) : [];
  const takenFor = (time: number): Checkpoint | undefined => taken.find(({ exact }) => exact?.time === time);
  const seen = takenFor(notesTime(task));
  // Notes that name no branch, as a plan does not, belong to none.
  if (seen?.worktree && (checkpoint?.branch || seen.branch === currentBranch(worktree))) return seen;
  // Notes that git has brought leave uncommitted files as saved as they were.
  const known = (seen ?? takenFor(savedAt))?.exact;
  const exact = known?.files.size && { ...known, complete: false };
  const isSuperseded = isEditedIn(worktree, checkpoint) && modifiedAt(`${worktree.gitFolder}/HEAD`) < savedAt;
  const standing = isSuperseded ? undefined : checkpoint;
  return exact ? { ...standing, exact } : standing;
}

/** Whether the file is as it was at a save that an edit by hand has superseded. */
export function isAsAtEarlierSave({ checkpoint }: Task, worktree: Worktree, path: string): boolean {
  const saved = checkpoint?.superseded?.get(path);
  return !!saved && matchesFingerprint(worktree, path, saved, 0);
}

/** The last save over again, for a command such as `pause` that rewrites the notes but records no work. */
export function lastSavePoint(task: Task, worktree: Worktree | undefined): SavePoint {
  const { exact, superseded: _, supersededTime: __, ...place } = standingCheckpoint(task, worktree) ?? {};
  const earlier = [...(task.checkpoint?.superseded ?? [])].filter(
    ([path]) => worktree && !exact?.complete && isAsAtEarlierSave(task, worktree, path),
  );
  const files = Object.fromEntries([...earlier, ...(exact?.files ?? [])]);
  const written = hasArrived(task) ? Math.ceil(notesTime(task)) : undefined;
  return { version: 1, time: Math.ceil(task.savedAt), written, ...place, files, complete: !!exact?.complete };
}
