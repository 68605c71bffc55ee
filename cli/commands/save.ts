import { type Command, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';
import { changesIn, SAVE_FLAGS } from '../support/save-flags.ts';
import { saveChanges } from '../support/saving.ts';

export const command: Command = {
  flags: { ...SAVE_FLAGS, ...SLOT },
  examples: [
    'carryover save --done "retry loop" --todo "Test the backoff" --next "Add a test in test/retry.test.ts"',
    'carryover save --rule "Retry at most 5 times" --reason "The API bans after 6"',
    'carryover save --goal "Queue failed uploads" --drop "backoff" --supersede "5 times" --rule "Never retry inline"',
  ],
  writesText: true,
  run(args) {
    const current = currentTask(args);
    return saveChanges(current, changesIn(args, current.project));
  },
};
