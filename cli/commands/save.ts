import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';
import { changesIn, SAVE_FLAGS } from '../support/save-flags.ts';
import { saveChanges } from '../support/saving.ts';

export const command: Command = {
  flags: { ...SAVE_FLAGS, ...SLOT },
  examples: [
    'carryover save --done "retry loop" --todo "Test the backoff" --next "Add a test in test/retry.test.ts"',
    'carryover save --decision "Retry at most 5 times" --reason "The API bans after 6" --pin',
  ],
  writesText: true,
  run(args) {
    const current = currentTask(args);
    return saveChanges(current, changesIn(args, current.project));
  },
};
