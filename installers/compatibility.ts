import type { JsonObject } from '../lib/base/json.ts';
import type { WantedHook } from './merge.ts';
import type { Target } from './target.ts';
import { isOlder, outdatedCopy } from './version.ts';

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

/**
 * The hooks that these settings can safely hold. Where the version that will read them is not known (a project's
 * settings also go to teammates), settings that restrain the agent get no event that could make it ignore them.
 */
export function safeHooks(
  target: Target,
  settings: JsonObject,
  version?: string,
): { hooks: WantedHook[]; leftOut?: string } {
  const { harness, installer, project } = target;
  const { minimum, ignoresFileOnUnknownEvent: hazard } = installer.releases;
  const all = target.hooks();
  if (!hazard?.restrains(settings)) return { hooks: all };
  const outdated = version && !project && outdatedCopy(target);
  if (version && !project && !outdated) return { hooks: all };
  const newer = [...new Set(all.map(({ event }) => event))].filter((event) => !hazard.knownEvents.includes(event));
  const reason = project
    ? "a teammate's version is not known. An install without --project adds them for you"
    : outdated
      ? `${outdated} is one. To add them, update or remove it, and install again`
      : `your version was not found. To add them, install again with ${harness.name} on PATH`;
  return {
    hooks: all.filter(({ event }) => !newer.includes(event)),
    leftOut: `The hooks for ${newer.join(' and ')} are left out. They could make a ${harness.title} older than ${minimum} ignore your rules in this file, and ${reason}.`,
  };
}
