import { INSTALLERS } from '../../installers/index.ts';
import type { Change } from '../../installers/plan.ts';
import type { SetupResult } from '../../installers/setup.ts';
import { projectTop, resolved, Target } from '../../installers/target.ts';
import { Refusal } from '../../lib/base/errors.ts';
import { homeFolder, runtimeFolder } from '../../lib/home/folders.ts';
import type { Arguments, Flag, Outcome } from './command.ts';
import { tilde } from './tilde.ts';

// What install and uninstall share: their flags and their report.

export const SETUP_FLAGS: Record<string, Flag> = {
  ...Object.fromEntries(
    INSTALLERS.map((installer) => [installer.name, { help: `for ${new Target(installer).harness.title}` }]),
  ),
  project: { help: "in this repository's settings, which are safe to commit" },
  'dry-run': { help: 'show the changes and make none' },
};

/** The harnesses named on the command line, else those that pass `byDefault`. */
export function chosenTargets(args: Arguments, byDefault: (target: Target) => boolean): Target[] {
  const project = args.has('project') ? projectTop(process.cwd()) : undefined;
  if (project === resolved(homeFolder()))
    throw new Refusal('this is your home folder, whose settings apply everywhere. Leave out --project.');
  const targets = INSTALLERS.map((installer) => new Target(installer, project));
  const named = targets.filter(({ harness }) => args.has(harness.name));
  return named.length ? named : targets.filter(byDefault);
}

interface Wording {
  /** Such as "installed". */
  done: string;
  unchanged: string;
  /** What to do once something has changed. */
  next: string;
}

const actionOf = ({ before, after }: Change): string =>
  before === undefined ? 'create' : after === undefined ? 'delete' : 'edit';

function diffOf({ path, before = '', after = '' }: Change): string {
  // Only a dry run needs it.
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = require('diff') as typeof import('diff');
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(path, path, before, after, undefined, undefined, options);
}

export function setupOutcome(setup: SetupResult, wording: Wording, dryRun: boolean): Outcome {
  const { results, runtimeChanged, notes } = setup;
  const changed = dryRun ? `would be ${wording.done}` : wording.done;
  const harnesses = results.map(({ target: { harness, settingsFile }, changes, notes, refused }) => {
    const settings = changes.find(({ path }) => path === settingsFile);
    return {
      harness: harness.name,
      title: harness.title,
      settingsFile,
      result: refused ? 'refused' : changes.length ? changed : wording.unchanged,
      refused,
      changes: changes.map((change) => ({ action: actionOf(change), path: change.path })),
      diff: dryRun && settings ? diffOf(settings) : undefined,
      notes,
    };
  });
  const lines = harnesses.flatMap(({ title, settingsFile, result, refused, changes, diff, notes: own }) => {
    if (refused) {
      const effect = changes.length ? `the earlier hooks ${dryRun ? 'would be' : 'were'} taken out` : 'nothing changed';
      return [`${title}: refused, and ${effect}`, tilde(`  ${refused}`), '  Mend that, then run this again.'];
    }
    const details = [...(dryRun ? changes.map(({ action, path }) => `${action} ${path}`) : []), ...own];
    const summary = [`${title}: ${result} (${settingsFile})`, ...details.map((detail) => `  ${detail}`)];
    return [...summary.map(tilde), ...(diff ? [diff] : [])];
  });
  if (runtimeChanged) lines.push(tilde(`Runtime: ${changed} (${runtimeFolder()})`));
  const next = harnesses.some(({ result }) => result === wording.done) ? [wording.next] : [];
  return {
    text: [...lines, ...notes.map(tilde), ...next].join('\n'),
    json: { dryRun, harnesses, runtime: { folder: runtimeFolder(), changed: runtimeChanged }, notes },
    exitCode: results.some(({ refused }) => refused) ? 1 : 0,
  };
}
