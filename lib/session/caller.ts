import { pathWithin } from '../files/read.ts';
import { projectFor } from '../project/project.ts';
import type { Selection } from '../project/selection.ts';
import type { Project } from '../task/place.ts';
import { adoptChoice, callingSession } from './choice.ts';
import { sessionSelection } from './own-task.ts';
import { newSession, type Session } from './record.ts';
import { adoptTakeUp } from './take-up.ts';
import { projectOfSession } from './whereabouts.ts';

// What a command means by "this project" and "this task": the same as the hooks of the session whose shell runs it.

/** An agent that has only stepped into a folder below its project still means that project. */
export function callerProject(cwd = process.cwd()): Project {
  const here = projectFor(cwd);
  const record = callingSession(here)?.record;
  const own = record && projectOfSession(record, cwd, here);
  if (!own || own === here) return here;
  const isBelow = pathWithin(own.workFolder, here.workFolder) !== undefined;
  return isBelow && (own.refs.length || !here.refs.length) ? own : here;
}

/** The calling session as its next hook would find it. In a plain terminal, a new one with no id. */
export function callerSession(project: Project): Session {
  const caller = callingSession(project);
  const isHere = caller?.record?.life.workFolder === project.workFolder;
  const session = (isHere && caller?.record) || newSession(project, caller?.harness.name ?? '', caller?.id ?? '');
  if (caller) adoptChoice(project, session);
  if (caller) adoptTakeUp(project, session);
  return session;
}

export const callerSelection = (project: Project): Selection => sessionSelection(project, callerSession(project));
