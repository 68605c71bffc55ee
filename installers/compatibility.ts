import type { JsonObject } from '../lib/base/json.ts';
import { ourHandlers, type WantedHook } from './merge.ts';
import type { Target } from './target.ts';
import { isOlder, outdatedCopies } from './version.ts';

// What the version of the harness on this machine means for one install.

/** Nothing unless the version is below the minimum. `isHarmful` if our hooks would make it ignore the user's settings. */
export function tooOld(
  { harness, installer }: Target,
  version?: string,
): { warning: string; isHarmful: boolean } | undefined {
  const { minimum, ignoresFileOnUnknownEvent: hazard } = installer.releases;
  if (!version || !isOlder(version, minimum)) return undefined;
  const consequence = hazard
    ? 'It ignores a settings file that holds these hooks, permission rules included'
    : 'The hooks may not work in it';
  const warning = `${harness.title} ${version} is older than ${minimum}, the minimum. ${consequence}. Update ${harness.title}.`;
  return { warning, isHarmful: !!hazard };
}

/** Why an old version may come to read this target's settings, and how the user can have every hook all the same. */
function oldReader(target: Target, version?: string): { cause: string; remedy: string } | undefined {
  if (target.project)
    return { cause: "a teammate's version is not known", remedy: 'An install without --project adds them for you' };
  const copies = outdatedCopies(target);
  if (copies.length) {
    const [cause, which] = copies.length > 1 ? ['are such copies', 'those'] : ['is one', 'it'];
    return {
      cause: `${copies.join(' and ')} ${cause}`,
      remedy: `To have them, update or remove ${which}, and install again`,
    };
  }
  const remedy = `To have them, install again with ${target.harness.name} on PATH`;
  return version ? undefined : { cause: 'your version was not found', remedy };
}

interface SafeHooks {
  hooks: WantedHook[];
  /** Which hooks are not among them, and why. */
  leftOut?: string;
  /** Set if the settings hold one of those now. */
  danger?: string;
}

/**
 * The hooks that these settings can safely hold. Where the version that will read them is not known (a project's
 * settings also go to teammates), settings that restrain the agent get no event that could make it ignore them.
 */
export function safeHooks(target: Target, settings: JsonObject, version?: string): SafeHooks {
  const { minimum, ignoresFileOnUnknownEvent: hazard } = target.installer.releases;
  const all = target.hooks();
  const reader = hazard?.restrains(settings) && oldReader(target, version);
  if (!hazard || !reader) return { hooks: all };
  const isKnown = ({ event }: { event: string }): boolean => hazard.knownEvents.includes(event);
  const newerOf = (hooks: { event: string }[]): string =>
    [...new Set(hooks.filter((hook) => !isKnown(hook)).map(({ event }) => event))].join(' and ');
  const risk = (file: string): string =>
    `could make a ${target.harness.title} older than ${minimum} ignore your rules in ${file}, and ${reader.cause}`;
  const present = newerOf(ourHandlers(settings));
  return {
    hooks: all.filter(isKnown),
    leftOut: `The hooks for ${newerOf(all)} are left out. They ${risk('this file')}. ${reader.remedy}.`,
    danger: present
      ? `The hooks for ${present} ${risk(target.settingsFile)}. To take them out, run: ${target.commandTo('install')}`
      : undefined,
  };
}
