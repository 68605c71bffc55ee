import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { modifiedAt, pathWithin } from '../files/read.ts';
import type { TranscriptEvent } from '../harness/harness.ts';
import { harnessNamed } from '../harness/index.ts';
import { isStatePath } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import type { SessionContext } from './context.ts';
import type { Session } from './record.ts';
import { predecessors } from './succession.ts';
import { hasUnknownShape, visitEvents, WORK } from './transcript.ts';

/** What happened after the last save, newest first. Not yet redacted. */
export interface UnsavedWork {
  harnesses: Set<string>;
  requests: string[];
  files: Set<string>;
  failure?: { command: string; output: string };
  last?: TranscriptEvent;
}

const MAX_REQUESTS = 3;
const MAX_SESSIONS = 3;

/** An edited path as git names it, or nothing for state and for files outside the project. */
export function projectFile(project: Project, path: string): string | undefined {
  const top = project.worktree?.top ?? project.workFolder;
  const absolute = resolve(project.workFolder, path);
  const folder = dirname(absolute);
  const file =
    pathWithin(top, absolute) ??
    (existsSync(folder)
      ? pathWithin(top, join(realpathSync.native(folder), absolute.slice(folder.length)))
      : undefined);
  return file && !isStatePath(project, file) ? file : undefined;
}

function collect({ project, report }: SessionContext, session: Session, savedAt: number, work: UnsavedWork): void {
  const switchedAt = session.task?.since ?? 0;
  const laterCommands = new Set<string>();
  const editedPaths = new Set<string>();
  const title = harnessNamed(session.harness)?.title ?? session.harness;
  let last: TranscriptEvent | undefined;
  let hasWork = false;
  let lacksRequest = false;

  const hasEvents = visitEvents(session, WORK, (event) => {
    if (event.at < switchedAt) return false;
    if (event.at <= savedAt) {
      // Work that went on after a save still needs the request that it served.
      if (lacksRequest && event.kind === 'request') work.requests.push(event.text);
      return lacksRequest && event.kind !== 'request';
    }
    if (event.kind === 'request' || event.kind === 'reply' || event.kind === 'edit' || event.kind === 'command')
      last ??= event;
    if (event.kind === 'request' && event.text.trim()) {
      work.requests.push(event.text);
      [hasWork, lacksRequest] = [true, false];
    } else if (event.kind === 'edit' && !editedPaths.has(event.path)) {
      editedPaths.add(event.path);
      const file = projectFile(project, event.path);
      if (file) work.files.add(file);
      if (file) [hasWork, lacksRequest] = [true, true];
    } else if (event.kind === 'command') {
      if (event.failed && !laterCommands.has(event.command)) {
        work.failure ??= event;
        [hasWork, lacksRequest] = [true, true];
      }
      laterCommands.add(event.command);
    }
    return work.requests.length < MAX_REQUESTS;
  });

  if (hasWork) {
    work.harnesses.add(title);
    work.last ??= last;
  }
  if (!hasEvents && hasUnknownShape(session))
    report(
      `the ${title} transcript ${session.transcript} has a shape that this version does not know, so unsaved work was left out`,
    );
}

/** Reads the wanted ones among this session's transcript and those of earlier sessions on the task in this worktree. */
export function findUnsavedWork(
  context: SessionContext,
  task: Task,
  isWanted: (session: Session) => boolean,
): UnsavedWork | undefined {
  const { project, session } = context;
  const isRelevant = (other: Session): boolean =>
    isWanted(other) &&
    other.workFolder === project.workFolder &&
    !!other.transcript &&
    modifiedAt(other.transcript) > task.savedAt;
  const sessions = [...[session].filter(isWanted), ...predecessors(project, session, task.id, isRelevant)];
  const work: UnsavedWork = { harnesses: new Set(), requests: [], files: new Set() };
  let drawnOn = 0;
  for (const source of sessions) {
    if (work.requests.length >= MAX_REQUESTS || drawnOn >= MAX_SESSIONS) break;
    const before = work.requests.length + work.files.size;
    collect(context, source, task.savedAt, work);
    if (work.requests.length + work.files.size > before) drawnOn++;
  }
  return work.harnesses.size ? work : undefined;
}
