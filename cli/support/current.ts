import { basename } from 'node:path';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { pathWithin } from '../../lib/files/read.ts';
import { mrs, unusedName } from '../../lib/formats/mrs/layout.ts';
import { deletionNotice } from '../../lib/formats/mrs/spare/deleted.ts';
import { readTask } from '../../lib/formats/read-task.ts';
import { otherWorktrees } from '../../lib/git/worktree.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { projectFor } from '../../lib/project/project.ts';
import { safeClip, safeLine } from '../../lib/secrets/redact.ts';
import { callerProject, callerSelection, callerSession, taskLeftBehind } from '../../lib/session/caller.ts';
import { archivedPlace, taskOfStint } from '../../lib/session/own-task.ts';
import type { Project } from '../../lib/task/place.ts';
import { nameInCommand } from '../../lib/task/slot-name.ts';
import { isOpen, type Task } from '../../lib/task/task.ts';
import type { Arguments } from './command.ts';
import { columns } from './table.ts';

export const NO_TASK = 'There is no task in this project. Start one: carryover init --goal "..."';

/** Adds the way back to a message that a task is missing, if notes have been deleted. */
export const missingTask = (project: Project, message = NO_TASK): string =>
  [message, deletionNotice(project)].filter(Boolean).join('\n');

/** A handoff outside the project, or another tool's plan, can outlive the notes and would then hide that they are gone. */
export const unlessNotesRemain = (project: Project, text: string): string =>
  project.refs.some(({ format }) => format === mrs) ? text : missingTask(project, text);

export function currentProject(project = callerProject()): Project {
  if (!project.refs.length) throw new Refusal(missingTask(project));
  return project;
}

export function namedTask(project: Project, name: string): Task {
  const ref = project.refs.find((candidate) => candidate.name === name) ?? project.refs.find(({ id }) => id === name);
  if (!ref)
    throw new Misuse(
      missingTask(
        project,
        `no task is named "${name}". The tasks here: ${project.refs.map((known) => known.name).join(', ')}`,
      ),
    );
  return readTask(ref);
}

export interface Target {
  project: Project;
  task: Task;
  /** To print after a write that takes the session from its own task, or that goes to another folder. */
  notices: string[];
}

/** Only the agent knows whether it has changed tasks or has just left a note on another. */
function moveNoticeFor(project: Project, task: Task): string[] {
  const ownId = callerSession(project).task?.id;
  const ref = ownId !== task.id && project.refs.find(({ id }) => id === ownId);
  if (!ref || !isOpen(readTask(ref))) return [];
  return [
    `This session has moved from "${safeLine(ref.name)}" to "${safeLine(task.name)}". If its work is still the first, run: ${ownCommand()} use ${nameInCommand(ref.name)}`,
  ];
}

const placeNoticeFor = ({ workFolder }: Project): string[] =>
  pathWithin(workFolder, process.cwd()) === undefined
    ? [`That is this session's task, in ${safeLine(workFolder)}`]
    : [];

/** The project whose task a command is to change. A session that has only changed directory changes none there. */
export function projectToChange(args: Arguments): Project {
  const here = callerProject();
  const left = args.one('slot') ? undefined : taskLeftBehind(here);
  if (!left || !(left.task || here.refs.length)) return currentProject(here);
  // A scratch folder is no project, so nothing else can be meant.
  if (left.isInHand && !here.refs.length && !here.worktree) return left.project;
  const names = here.refs.map(({ name }) => safeLine(name)).join(', ');
  const choice = names ? `For a task of this folder (${names}), add --slot NAME` : 'To start one here: carryover init';
  const place = safeLine(left.project.workFolder);
  const state =
    left.task && isOpen(left.task) ? `is in ${place}. For that one, run the command there` : `was in ${place}`;
  throw new Refusal(`nothing was done: this session's task ${state}. ${choice}`);
}

function wayBack(project: Project): string {
  const stint = callerSession(project).task;
  const others = project.worktree ? otherWorktrees(project.worktree) : [];
  const holder = others.find((top) => taskOfStint(projectFor(top), stint));
  if (holder) return `It is in ${safeLine(holder)}: run the command there. `;
  const archived = stint && archivedPlace(project, stint);
  if (!archived) return '';
  // Another task may have its name by now.
  const name = unusedName(archived.name, (taken) => project.refs.some((ref) => ref.name === taken));
  return `It was archived. To bring it back: carryover reopen ${nameInCommand(basename(archived.id))} --as ${nameInCommand(name)}\n`;
}

/** The task that a command means: the one named with --slot, else the session's own, else the only candidate. */
export function currentTask(args: Arguments, project = projectToChange(args)): Target {
  const slot = args.one('slot');
  const named = slot && namedTask(project, slot);
  if (named) return { project, task: named, notices: moveNoticeFor(project, named) };
  const { task, tasks, isLost } = callerSelection(project);
  const meant = task ?? (!isLost && tasks.length === 1 ? tasks[0] : undefined);
  if (meant) return { project, task: meant, notices: placeNoticeFor(project) };
  const rows = tasks.map(({ name, status, goal }) => [`  ${safeLine(name)}`, status, safeClip(goal?.text ?? '', 70)]);
  const lead = isLost
    ? `this session's task is no longer here. ${wayBack(project)}For another task, add`
    : 'several tasks are here. Add';
  throw new Refusal(missingTask(project, `${lead} --slot NAME, or run: carryover use NAME\n${columns(rows)}`));
}
