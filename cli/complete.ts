import { openTodos } from '../lib/task.ts';
import { count } from '../lib/text/plain.ts';
import { type Command, SLOT } from './command.ts';
import { currentTask } from './current.ts';
import { saveChanges } from './saving.ts';

export const command: Command = {
  flags: SLOT,
  examples: ['carryover complete'],
  run(args) {
    const current = currentTask(args);
    const open = openTodos(current.task).length;
    return saveChanges(current, { status: 'completed' }, open ? [`Left open: ${count(open, 'todo')}.`] : []);
  },
};
