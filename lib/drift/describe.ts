import { count, someOf } from '../base/plain.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { Drift } from './drift.ts';
import type { DriftedFile } from './files.ts';

/** Redaction is slow, so only the paths that are shown get a label. */
export function fileList(files: DriftedFile[], shown: number): string {
  const label = ({ path, kind }: DriftedFile, index: number): string =>
    index < shown ? safeClip(path, 80) + (kind === 'new' || kind === 'deleted' ? ` (${kind})` : '') : '';
  return someOf(files.map(label), shown);
}

const GAPS = {
  'git failed': 'git gave no answer about history',
  'revision missing': 'This clone does not have the saved revision',
};

/** One sentence for each way in which the repository has left `subject` behind, or may have. */
export function describeDrift(drift: Partial<Drift>, subject = 'the notes'): string[] {
  const { files = [], commits, capped, branch, lostRevision, gap, doubts } = drift;
  const { filtered = [], returned = [], stashed } = doubts ?? {};
  const changed = files.length && `${count(files.length, 'changed file')}: ${fileList(files, 6)}`;
  const newer = [commits && count(commits, 'commit'), changed].filter(Boolean).join(', ');
  return [
    branch && `Saved on branch ${safeLine(branch.saved)}, but this worktree is on ${safeLine(branch.now)}.`,
    lostRevision &&
      `The saved revision ${lostRevision.slice(0, 8)} is not in this branch's history, and work that it held is missing here.`,
    newer && `Newer than ${subject}, by git: ${capped ? 'at least ' : ''}${newer}.`,
    gap && `${GAPS[gap]}, so the commits since the save are Unknown.`,
    filtered.length &&
      `Touched since the save, but under a git filter, so whether they changed is Unknown: ${fileList(filtered, 6)}.`,
    !stashed &&
      returned.length &&
      `After a git stash or reset, whether these changed since the save is Unknown: ${fileList(returned, 6)}.`,
    stashed &&
      `A hand edit of ${subject} came back from a git stash, which lost its time. Whether it covers the work before that is Unknown${stashed.length ? `: ${fileList(stashed, 6)}` : ''}.`,
  ].flatMap((sentence) => sentence || []);
}
