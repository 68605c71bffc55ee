import { join } from 'node:path';
import { errorMessage, Misuse, Refusal } from '../../lib/base/errors.ts';
import { oneLine } from '../../lib/base/plain.ts';
import { writeAgentsBlock } from '../../lib/edit/agents-block.ts';
import { forTask, occasionIn, writerFor } from '../../lib/edit/edit-task.ts';
import {
  committedSlots,
  defaultSlot,
  isAnothers,
  isIgnored,
  projectForPrivateTask,
} from '../../lib/edit/new-task-place.ts';
import { finishInterruptedMoves } from '../../lib/edit/state-roots.ts';
import { create as createAmnesia } from '../../lib/formats/amnesia/create.ts';
import type { Created, NewTask } from '../../lib/formats/lifecycle.ts';
import { keepSpares, lastDeletionNotice } from '../../lib/formats/mrs/spare/deleted.ts';
import { create as createNative } from '../../lib/formats/mrs/write/create.ts';
import { projectFor, projectForNewState } from '../../lib/project/project.ts';
import { safeClip } from '../../lib/secrets/redact.ts';
import { callerProject } from '../../lib/session/caller.ts';
import { noteWorkOn } from '../../lib/session/choice.ts';
import type { Project } from '../../lib/task/place.ts';
import { checkSlotName } from '../../lib/task/slot-name.ts';
import type { Arguments, Command } from '../support/command.ts';
import { handoffCarrier } from '../support/moving.ts';
import { parseArguments } from '../support/parse.ts';
import { changesIn, SAVE_FLAGS } from '../support/save-flags.ts';

const CREATORS = { mrs: createNative, amnesia: createAmnesia };
type FormatName = keyof typeof CREATORS;

/** The flags of `save`, but for the two that `init` has of its own and those that need earlier notes to work on. */
const NOTE_FLAGS = Object.fromEntries(
  Object.entries(SAVE_FLAGS).filter(
    ([flag]) => !['goal', 'next', 'archive', 'drop', 'supersede', 'unblock'].includes(flag),
  ),
);

const QUESTIONS = {
  goal: 'Goal: ',
  complexity: 'Complexity (small, medium or large) [medium]: ',
  requirements: 'Requirements, separated by ";" (optional): ',
};

/** Answers go through the parser again, so that they meet the same checks as flags. */
async function askForMissing(args: Arguments): Promise<Arguments> {
  const { isatty } = await import('node:tty');
  if (!isatty(0) || !isatty(2) || args.has('json')) return args;
  const { createInterface } = await import('node:readline');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answers = terminal[Symbol.asyncIterator]();
  const argv = args.inOrder().map(({ flag, text }) => (text ? `--${flag}=${text}` : `--${flag}`));
  for (const [flag, question] of Object.entries(QUESTIONS).filter(([name]) => !args.has(name))) {
    terminal.setPrompt(question);
    terminal.prompt();
    const { value, done } = await answers.next();
    if (done) throw new Misuse('cancelled. Nothing was written');
    if (value.trim()) argv.push(`--${flag}=${value.trim()}`);
  }
  terminal.close();
  return parseArguments(argv, command);
}

function descriptionIn(args: Arguments) {
  const [goal, slot] = [oneLine(args.one('goal') ?? ''), args.one('slot')];
  if (!goal) throw new Misuse('--goal is needed');
  const requirements = args.all('requirements').flatMap((list) => list.split(/[;；]/).map(oneLine));
  return {
    slot: slot && checkSlotName(slot),
    goal,
    next: args.one('next'),
    complexity: (args.one('complexity') ?? 'medium') as NewTask['complexity'],
    requirements: [...new Set(requirements)].filter(Boolean),
    multiAgent: args.has('multi-agent'),
    force: args.has('force'),
    shared: args.has('shared'),
  };
}

/** Where the task is, and what git will do with it. */
async function startedLine(project: Project, format: FormatName, shared: boolean, created: Created): Promise<string> {
  const { root, workFolder, worktree } = project;
  if (format === 'amnesia') return `Started an amnesia task in ${root}`;
  const started = `Started ${root === workFolder ? created.id : `${join(root, created.id)} in the main worktree`}`;
  if (!worktree) return started;
  if (created.isPrivate) return `${started} (kept out of commits)`;
  if (!shared) return `${started}. It is not kept out of commits, because a task of that name is already in git.`;
  return (await isIgnored(project, created.id))
    ? `${started}, but a rule of yours has git ignore it. Share it with: git add -f ${created.id}`
    : `${started} (shared: commit it)`;
}

async function start(args: Arguments) {
  const description = descriptionIn(args);
  const { goal, shared } = description;
  const format = (args.one('format') ?? 'mrs') as FormatName;
  finishInterruptedMoves('.');
  const caller = callerProject();
  const here = projectForNewState(caller.workFolder);
  const asked = changesIn(args, here);
  // The task is created with its goal, which leaves only a reason for it to be saved.
  const changes = { ...asked, goal: asked.goalReason && goal };
  const { project, warning } =
    format === 'mrs' && !shared ? projectForPrivateTask(here, description.slot) : { project: here, warning: '' };
  // Written before the checkpoint is taken, or the new task would begin with drift.
  const block = args.has('agents-md') ? [writeAgentsBlock(here.root)] : [];
  const [now, committed] = await Promise.all([occasionIn(project), committedSlots(project)]);
  const identity = Math.random().toString(36).slice(2, 10);
  const occasion = forTask(now, identity);
  const handoffs = handoffCarrier(caller);
  const hasNotes = Object.keys(NOTE_FLAGS).some((flag) => args.has(flag));
  const remarks: string[] = [];
  const task: NewTask = {
    ...description,
    defaultSlot: defaultSlot(project, goal, shared),
    committedSlots: committed,
    namesElsewhere: caller.refs.filter(({ root }) => root !== project.root).map(({ name }) => name),
    isAnothers: (other) => !shared && isAnothers(project, other),
    filesToArchiveWith: handoffs.copiesFor,
    amend(staged) {
      if (!hasNotes) return [];
      if (changes.plans?.length) writerFor(staged, 'registersPlans');
      const edit = writerFor(staged, 'save')(staged, changes, occasion);
      remarks.push(...edit.report.map((line) => `  ${safeClip(line, 160)}`));
      return edit.documents;
    },
  };
  let created: Created;
  try {
    created = CREATORS[format](project.root, task, occasion);
  } catch (error) {
    throw block.length ? new Refusal([errorMessage(error), ...block].join('\n')) : error;
  }
  remarks.push(...handoffs.discardOriginals());
  const after = projectFor(here.workFolder);
  noteWorkOn(after, { id: created.id, identity, isNew: true });
  keepSpares(after);
  remarks.push(...[warning ?? '', lastDeletionNotice(after)].filter(Boolean));
  const report = [...created.report, await startedLine(project, format, shared, created), ...remarks, ...block];
  return { id: created.id, root: project.root, format, report };
}

export const command: Command = {
  flags: {
    goal: { value: 'TEXT', help: 'what will be true when the task is done' },
    next: { value: 'TEXT', help: 'the first step' },
    requirements: { value: '"A;B"', help: 'each becomes a todo and a phase', repeats: true },
    ...NOTE_FLAGS,
    shared: { help: 'a task to commit, named for the branch or the goal; others stay out of commits' },
    complexity: { value: 'SIZE', help: 'large also starts a log of decisions', choices: ['small', 'medium', 'large'] },
    'multi-agent': { help: 'several agents will share the task' },
    format: { value: 'NAME', help: 'the files to write', choices: Object.keys(CREATORS) },
    'agents-md': { help: 'keep a short block in AGENTS.md for agents without hooks; works without --goal' },
    force: { help: 'archive an unfinished task that is in the way; a completed one needs no flag' },
    slot: { value: 'NAME', help: 'a name for the task, to keep several side by side' },
  },
  examples: ['carryover init --goal "Retry failed uploads" --todo "Add backoff" --rule "At most 5 tries"'],
  writesText: true,
  async run(given) {
    if (given.has('agents-md') && Object.keys(given.values).every((flag) => ['agents-md', 'json'].includes(flag))) {
      const line = writeAgentsBlock(projectForNewState(callerProject().workFolder).root);
      return { text: line, json: { report: [line] } };
    }
    const json = await start(given.has('goal') ? given : await askForMissing(given));
    return { text: json.report.join('\n'), json };
  },
};
