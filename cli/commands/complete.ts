import { count } from '../../lib/base/plain.ts';
import { openTodos } from '../../lib/task/task.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';
import { saveChanges } from '../support/saving.ts';

export const command: Command = {
  flags: SLOT,
  examples: ['carryover complete'],
  run(args) {
    const current = currentTask(args);
    const open = openTodos(current.task).length;
    return saveChanges(current, { status: 'completed' }, open ? [`Left open: ${count(open, 'todo')}.`] : []);
  },
};
