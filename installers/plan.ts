import { Refusal } from '../lib/base/errors.ts';
import { shortHash } from '../lib/base/hash.ts';
import { pathWithin } from '../lib/files/read.ts';
import { linkTarget } from '../lib/files/replace.ts';
import { isOurHandler, mentionsHooks } from './handler.ts';
import type { Manifest } from './manifest.ts';
import { type Origin, withHooks, withoutHooks } from './merge.ts';
import { checkSettings, handlerPath, handlersIn, readText, settingsValue } from './settings.ts';
import type { Target } from './target.ts';
import { resolved } from './target.ts';

/** Without `before` the file is created, and without `after` it is deleted. */
export interface Change {
  path: string;
  before?: string;
  after?: string;
}

export interface Plan {
  changes: Change[];
  notes: string[];
  origin?: Origin;
}

/** Ignores line ends, which git may have changed in a committed file. */
export const textHash = (text: string): string => shortHash(text.replaceAll('\r\n', '\n'));

/** A cloned repository must not be able to point a project install at the user's own files. */
function refuseEscape({ project }: Target, { changes }: Plan): void {
  const escaping = project && changes.find(({ path }) => pathWithin(project, resolved(path)) === undefined);
  if (escaping) throw new Refusal(`${escaping.path} leads out of the project through a link`);
}

const userHookPositions = (text?: string): string =>
  handlersIn(settingsValue(text))
    .filter(({ handler }) => !isOurHandler(handler))
    .map(handlerPath)
    .join();

function planFor(target: Target, manifest: Manifest, settings: Change, isInstall: boolean): Plan {
  const plan: Plan = { changes: settings.before === settings.after ? [] : [settings], notes: [] };
  const { afterMove } = target.installer;
  if (afterMove && plan.changes.length && userHookPositions(settings.before) !== userHookPositions(settings.after))
    plan.notes.push(afterMove);
  for (const [path, text] of Object.entries(target.files())) {
    const before = readText(path);
    const isCurrent = before !== undefined && textHash(before) === textHash(text);
    if (before !== undefined && !isCurrent && textHash(before) !== manifest.hashes[path])
      plan.notes.push(`${path} is not as carryover wrote it, and was left alone.`);
    else if (isInstall ? !isCurrent : before !== undefined)
      plan.changes.push({ path, before, after: isInstall ? text : undefined });
  }
  refuseEscape(target, plan);
  return plan;
}

export function planInstall(target: Target, manifest: Manifest, addStatusLine: boolean): Plan {
  const { installer, settingsFile: path } = target;
  const before = readText(path);
  const { statusLine } = checkSettings(path, before, installer.faults);
  const wantsLine = installer.hasStatusLine && !target.project && (addStatusLine || isOurHandler(statusLine));
  const wanted = { handlers: target.handlers(), statusLine: wantsLine ? target.statusLine() : undefined };
  const { text, origin } = withHooks(before, wanted, manifest.settings[path]);
  const plan = planFor(target, manifest, { path, before, after: text }, true);
  if (wantsLine && statusLine && !isOurHandler(statusLine))
    plan.notes.push('You have a status line already, and it was kept. Have it call: carryover statusline');
  return { ...plan, origin };
}

export function planUninstall(target: Target, manifest: Manifest): Plan {
  const path = target.settingsFile;
  const before = readText(path);
  if (!mentionsHooks(before)) return planFor(target, manifest, { path }, false);
  checkSettings(path, before);
  // With no install record, a file that holds nothing else is deleted, unless that would break a link.
  const origin = manifest.settings[path] ?? { file: linkTarget(path) === path ? null : undefined, blanks: {} };
  return planFor(target, manifest, { path, before, after: withoutHooks(before, origin) }, false);
}
