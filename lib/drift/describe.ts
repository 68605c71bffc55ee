import { count, someOf } from '../base/plain.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { Drift, DriftedFile } from './drift.ts';

export function fileList(files: DriftedFile[], shown: number): string {
  const label = ({ path, kind }: DriftedFile): string =>
    safeClip(path, 80) + (kind === 'new' || kind === 'deleted' ? ` (${kind})` : '');
  return someOf(
    files.map((file, index) => (index < shown ? label(file) : '')),
    shown,
  );
}

/** One sentence for each way in which the repository has left the notes behind. */
export function describeDrift({ files, commits, capped, branch, lostRevision }: Drift): string[] {
  const amounts = [commits && count(commits, 'commit'), files.length && count(files.length, 'changed file')].filter(
    Boolean,
  );
  return [
    branch && `Saved on branch ${safeLine(branch.saved)}, but this worktree is on ${safeLine(branch.now)}.`,
    lostRevision &&
      `The saved revision ${lostRevision.slice(0, 8)} is not in this branch's history, so the commits since are unknown.`,
    amounts.length > 0 &&
      `Newer than the notes, by git: ${capped ? 'at least ' : ''}${amounts.join(', ')}${files.length ? `: ${fileList(files, 6)}` : ''}.`,
  ].filter((sentence) => typeof sentence === 'string');
}
