import { userInfo } from 'node:os';
import { Misuse } from '../../lib/base/errors.ts';
import { claimTodo } from '../../lib/edit/claim.ts';
import { callingSession } from '../../lib/session/choice.ts';
import type { Project } from '../../lib/task/place.ts';
import { pointer } from '../../lib/task/task.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';

const MAX_NAME = 80;

function callerName(project: Project): string {
  const caller = callingSession(project);
  // Some ids start with the time, so it is their ends that differ.
  return caller ? `${caller.harness.title} ${caller.id.slice(-8)}` : userInfo().username;
}

export const command: Command = {
  words: '[WORDS OF A TODO]',
  flags: {
    by: { value: 'NAME', help: 'who holds it, if not this session or user' },
    release: { help: 'give the todo back' },
    ...SLOT,
  },
  examples: ['carryover claim "retry loop" --by reviewer', 'carryover claim "retry loop" --by reviewer --release'],
  writesText: true,
  run(args) {
    const { project, task, notices } = currentTask(args);
    const [by, release] = [args.one('by') ?? callerName(project), args.has('release')];
    if (by.length > MAX_NAME) throw new Misuse(`--by takes a name of at most ${MAX_NAME} characters`);
    const todo = claimTodo(project, task, { query: args.words.join(' '), by, release });
    return {
      text: [`${release ? 'Released' : `Claimed for ${by}`}: ${todo.title} (${pointer(todo)})`, ...notices].join('\n'),
      json: { task: task.name, todo: todo.title, file: todo.file, line: todo.line, by, released: release },
    };
  },
};
