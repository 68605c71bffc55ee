import { INSTALLERS } from '../../installers/index.ts';
import { install } from '../../installers/setup.ts';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import type { Command } from '../support/command.ts';
import { chosenTargets, SETUP_FLAGS, setupOutcome } from '../support/setup.ts';

const WORDING = {
  done: 'installed',
  planned: 'would be installed',
  unchanged: 'already installed',
  next: 'Next: start a task in a project (carryover init --goal "..."), then a new agent session there.',
};

export const command: Command = {
  flags: { ...SETUP_FLAGS, statusline: { help: 'also show the task in the status line, if you have none' } },
  examples: ['carryover install', 'carryover install --project --dry-run'],
  run(args) {
    const [dryRun, statusLine] = [args.has('dry-run'), args.has('statusline')];
    if (statusLine && args.has('project'))
      throw new Misuse("--statusline does not go with --project: it would replace your teammates' status lines");
    const targets = chosenTargets(args, (target) => target.isHarnessPresent());
    if (!targets.length) {
      const flags = INSTALLERS.map(({ name }) => `--${name}`).join(' ');
      throw new Refusal(`found no coding agent here. Name the ones to set up: carryover install ${flags}`);
    }
    if (statusLine && !targets.some(({ installer }) => installer.hasStatusLine))
      throw new Misuse('--statusline needs an agent that has a status line');
    return setupOutcome(install(targets, { dryRun, statusLine }), WORDING, dryRun);
  },
};
