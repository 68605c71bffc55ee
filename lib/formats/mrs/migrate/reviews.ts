import { join } from 'node:path';
import { Refusal } from '../../../base/errors.ts';
import { someOf } from '../../../base/plain.ts';
import { entriesOf, readTextIfAny } from '../../../files/read.ts';
import { statedStatus } from '../../../task/status.ts';
import { filesAt } from './journal.ts';

// Another tool keeps its reviews of a task in this folder, each as a file or a folder, and finds them again by path.
const REVIEWS = 'cross-agent-review';

/** A field or a heading named "status" or "state", in Markdown, YAML or JSON, and the start of its value. */
const STATUS =
  /(?:^[ \t>#*-]{0,12}|")(?:status|state|状态)(?:["* ]{0,4}[:：]|[ \t]*\r?$)[\s"'*`-]{0,20}([^\r\n"]{1,60})/gim;

function isOver(status: string): boolean {
  const meaning = statedStatus(status)?.meaning;
  return meaning
    ? ['done', 'cancelled', 'superseded'].includes(meaning)
    : /^(?:approved|accepted|passed)\b/i.test(status);
}

/** Each file's last word counts, since a review may be a log. One that states no status may still be under way. */
function isFinished(root: string, review: string): boolean {
  const files = filesAt(root, review);
  const statuses = files.flatMap(
    (path) => [...(readTextIfAny(join(root, path)) ?? '').matchAll(STATUS)].at(-1)?.[1] ?? [],
  );
  return !files.length || (statuses.length > 0 && statuses.every(isOver));
}

export function refuseUnfinishedReviews(root: string, taskId: string): void {
  const unfinished = entriesOf(join(root, taskId, REVIEWS))
    .filter(({ name }) => !/^\.|^readme\./i.test(name))
    .map(({ name }) => `${taskId}/${REVIEWS}/${name}`)
    .filter((review) => !isFinished(root, review));
  if (unfinished.length)
    throw new Refusal(
      `${taskId} has a review that is not known to be finished, and a move would break it: ${someOf(unfinished, 3)}. Finish it (its status must say so) or move it out of that folder. Nothing was changed.`,
    );
}
