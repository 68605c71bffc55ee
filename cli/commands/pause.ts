import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';
import { saveChanges } from '../support/saving.ts';

export const command: Command = {
  flags: { next: { value: 'TEXT', help: 'where to pick it up' }, ...SLOT },
  examples: ['carryover pause --next "Rebase on main, then rerun the upload tests"'],
  writesText: true,
  run: (args) => saveChanges(currentTask(args), { status: 'paused', next: args.one('next') }),
};
