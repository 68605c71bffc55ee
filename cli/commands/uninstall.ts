import { uninstall } from '../../installers/setup.ts';
import type { Command } from '../support/command.ts';
import { chosenTargets, SETUP_FLAGS, setupOutcome } from '../support/setup.ts';

const WORDING = {
  done: 'removed',
  unchanged: 'not installed',
  next: 'Restart any agent session that is open.',
};

export const command: Command = {
  flags: SETUP_FLAGS,
  examples: ['carryover uninstall', 'carryover uninstall --project'],
  run(args) {
    const dryRun = args.has('dry-run');
    const targets = chosenTargets(args, () => true);
    return setupOutcome(uninstall(targets, dryRun), WORDING, dryRun);
  },
};
