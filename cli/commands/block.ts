import { Misuse } from '../../lib/base/errors.ts';
import { oneLine } from '../../lib/base/plain.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';
import { saveChanges } from '../support/saving.ts';

export const command: Command = {
  words: 'REASON',
  flags: SLOT,
  examples: ['carryover block "Waiting for access to the staging bucket"'],
  writesText: true,
  run(args) {
    const reason = oneLine(args.words.join(' '));
    if (!reason) throw new Misuse('say what blocks the task');
    return saveChanges(currentTask(args), { status: 'blocked', blockers: [reason] });
  },
};
