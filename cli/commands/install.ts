import { INSTALLERS } from '../../installers/index.ts';
import { install } from '../../installers/setup.ts';
import { isHarnessPresent } from '../../installers/version.ts';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import type { Command } from '../support/command.ts';
import { chosenTargets, SETUP_FLAGS, setupOutcome } from '../support/setup.ts';

const WORDING = {
  done: 'installed',
  unchanged: 'already installed',
  next: 'Next: start a new agent session. There is nothing else to set up; "carryover doctor" shows what the hooks do.',
};

export const command: Command = {
  flags: {
    ...SETUP_FLAGS,
    allow: { help: 'let Claude Code run the commands that keep notes without asking' },
    statusline: { help: 'also show the task in the status line, if you have none' },
  },
  examples: ['carryover install', 'carryover install --allow', 'carryover install --project --dry-run'],
  run(args) {
    const [dryRun, statusLine, allow] = [args.has('dry-run'), args.has('statusline'), args.has('allow')];
    if (statusLine && args.has('project'))
      throw new Misuse("--statusline does not go with --project: it would replace your teammates' status lines");
    const targets = chosenTargets(args, isHarnessPresent);
    if (!targets.length) {
      const flags = INSTALLERS.map(({ name }) => `--${name}`).join(' ');
      throw new Refusal(`found no coding agent here. Name the ones to set up: carryover install ${flags}`);
    }
    if (statusLine && !targets.some(({ installer }) => installer.hasStatusLine))
      throw new Misuse('--statusline needs an agent that has a status line');
    if (allow && !targets.some(({ installer }) => installer.allowRule))
      throw new Misuse('--allow needs an agent whose permission rules carryover can write');
    return setupOutcome(install(targets, { statusLine, allow }, dryRun), WORDING, dryRun);
  },
};
