import { Misuse } from '../../lib/base/errors.ts';
import { oneLine } from '../../lib/base/plain.ts';
import { writeAgentsBlock } from '../../lib/edit/agents-block.ts';
import { forTask, occasionIn } from '../../lib/edit/edit-task.ts';
import { WRITERS } from '../../lib/edit/writer-table.ts';
import type { NewTask } from '../../lib/formats/writer-contract.ts';
import { archiveHandoffs } from '../../lib/handoff/archive.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { projectForNewState } from '../../lib/project/project.ts';
import { noteWorkOn } from '../../lib/session/choice.ts';
import { checkSlotName } from '../../lib/task/slot-name.ts';
import type { Arguments, Command } from '../support/command.ts';
import { parseArguments } from '../support/parse.ts';

const CREATORS = WRITERS.filter(({ create }) => create);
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
  const argv = Object.entries(args.values).flatMap(([flag, values]) =>
    values.length ? values.map((value) => `--${flag}=${value}`) : [`--${flag}`],
  );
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

function newTaskFrom(args: Arguments): NewTask {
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
  };
}

export const command: Command = {
  flags: {
    goal: { value: 'TEXT', help: 'what will be true when the task is done' },
    next: { value: 'TEXT', help: 'the first step' },
    complexity: { value: 'SIZE', help: 'large also starts a log of decisions', choices: ['small', 'medium', 'large'] },
    requirements: { value: '"A;B"', help: 'each becomes a todo and a phase', repeats: true },
    'multi-agent': { help: 'several agents will share the task' },
    format: { value: 'NAME', help: 'the files to write', choices: CREATORS.map(({ format }) => format) },
    'agents-md': { help: 'keep a short block in AGENTS.md for agents without hooks; works without --goal' },
    force: { help: 'archive a task that is in the way' },
    slot: { value: 'NAME', help: 'a name for the task, to keep several side by side' },
  },
  examples: ['carryover init --goal "Retry failed uploads" --requirements "Add backoff;Cap the retries"'],
  writesText: true,
  async run(given) {
    const project = projectForNewState(process.cwd());
    if (given.has('agents-md') && Object.keys(given.values).every((flag) => ['agents-md', 'json'].includes(flag))) {
      const line = writeAgentsBlock(project.root);
      return { text: line, json: { report: [line] } };
    }
    const args = given.has('goal') ? given : await askForMissing(given);
    const task = newTaskFrom(args);
    const writer = CREATORS.find(({ format }) => format === args.one('format')) ?? CREATORS[0];
    if (!writer?.create) throw new Misuse('no format can start a task');
    // Written before the checkpoint is taken, or the new task would begin with drift.
    const block = args.has('agents-md') ? [writeAgentsBlock(project.root)] : [];
    const occasion = forTask(await occasionIn(project), Math.random().toString(36).slice(2, 10));
    const { id, report, archived = [] } = writer.create(project, task, occasion);
    for (const move of archived) archiveHandoffs(project, move);
    noteWorkOn(project, id);
    const hint = `Record each step with: ${ownCommand()} save --done "TODO" --next "STEP"`;
    return {
      text: [...report, ...block, hint].join('\n'),
      json: { id, root: project.root, format: writer.format, report: [...report, ...block] },
    };
  },
};
