import { shortHash } from '../lib/base/hash.ts';
import { inside } from '../lib/files/boundary.ts';
import { linkTarget } from '../lib/files/replace.ts';
import { safeHooks, tooOld } from './compatibility.ts';
import { isOurHandler, mentionsHooks } from './handler.ts';
import type { Manifest } from './manifest.ts';
import { type Origin, withHooks, withoutHooks } from './merge.ts';
import { checkSettings, handlersIn, readText, settingsValue } from './settings.ts';
import type { Target } from './target.ts';
import { findVersion } from './version.ts';

/** Without `before` the file is created, and without `after` it is deleted. */
export interface Change {
  path: string;
  before?: string;
  after?: string;
}

/** What an install or uninstall does for one target. */
export interface Plan {
  target: Target;
  changes: Change[];
  notes: string[];
  /** Set when the plan puts our hooks in. */
  origin?: Origin;
  /** Why the hooks were not installed. */
  refused?: string;
}

export interface Extras {
  statusLine: boolean;
  /** Add permission rules for the commands that keep notes. */
  allow: boolean;
}

/** Ignores line ends, which git may have changed in a committed file. */
export const textHash = (text: string): string => shortHash(text.replaceAll('\r\n', '\n'));

const userHookPositions = (text?: string): string =>
  handlersIn(settingsValue(text))
    .filter(({ handler }) => !isOurHandler(handler))
    .map(({ path }) => path)
    .join();

function planFor(target: Target, manifest: Manifest, settings: Change, isInstall: boolean): Plan {
  const plan: Plan = { target, changes: settings.before === settings.after ? [] : [settings], notes: [] };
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
  // A cloned repository must not be able to point a project install at the user's own files.
  if (target.project) for (const { path } of plan.changes) inside(target.project, path);
  return plan;
}

export function planInstall(target: Target, manifest: Manifest, extras: Extras): Plan {
  const { installer, settingsFile: path } = target;
  const version = findVersion(target);
  const old = tooOld(target, version);
  if (old?.isHarmful) {
    // Hooks from an earlier install are doing that harm now. A project's are left, since they serve teammates too.
    const removal = target.project ? { target, changes: [], notes: [] } : planUninstall(target, manifest);
    return { ...removal, refused: old.warning };
  }
  const before = readText(path);
  const settings = checkSettings(path, before, installer);
  const { hooks, leftOut } = safeHooks(target, settings, version);
  const hasOurLine = isOurHandler(settings.statusLine);
  const wantsLine = installer.hasStatusLine && !target.project && (extras.statusLine || hasOurLine);
  const wanted = {
    hooks,
    isFlat: installer.hasFlatHooks,
    required: installer.requiredSettings,
    statusLine: wantsLine ? target.statusLine() : undefined,
    rules: extras.allow ? target.allowRules() : [],
  };
  const { text, origin } = withHooks(before, wanted, manifest.settings[path]);
  const plan = planFor(target, manifest, { path, before, after: text }, true);
  const note = leftOut ?? old?.warning;
  const { minimum, ignoresFileOnUnknownEvent } = installer.releases;
  if (note) plan.notes.push(note);
  else if (!version && ignoresFileOnUnknownEvent)
    plan.notes.push(
      `Its version was not found. It must be ${minimum} or later: an older one may ignore this whole file.`,
    );
  if (wantsLine && settings.statusLine && !hasOurLine)
    plan.notes.push('You have a status line already, and it was kept. Have it call: carryover statusline');
  if (installer.allowRule && !extras.allow && !origin.rules && plan.changes.length)
    plan.notes.push(`To let it keep notes without asking you each time: ${target.commandTo('install')} --allow`);
  return { ...plan, origin };
}

export function planUninstall(target: Target, manifest: Manifest): Plan {
  const { installer, settingsFile: path } = target;
  const before = readText(path);
  const known = manifest.settings[path];
  if (!before?.trim() || !(mentionsHooks(before) || known?.rules)) return planFor(target, manifest, { path }, false);
  checkSettings(path, before, { ...installer, faults: undefined, rejectsBom: false });
  // With no install record, a file that holds nothing else is deleted, unless that would break a link.
  const origin = known ?? { file: linkTarget(path) === path ? null : undefined, blanks: {} };
  const after = withoutHooks(before, origin, installer.requiredSettings);
  return planFor(target, manifest, { path, before, after }, false);
}
