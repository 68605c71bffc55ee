import type { JsonObject } from '../lib/base/json.ts';
import type { WantedHook } from './merge.ts';
import type { Target } from './target.ts';
import { isOlder } from './version.ts';

/** What the version of the harness on this machine means for one install. */
export class Compatibility {
  constructor(
    private readonly target: Target,
    private readonly version: string | undefined,
  ) {}

  get isTooOld(): boolean {
    return this.version !== undefined && isOlder(this.version, this.target.installer.releases.minimum);
  }

  /** Our hooks would make this version ignore the user's own settings. */
  get isHarmful(): boolean {
    return this.isTooOld && this.target.installer.releases.ignoresFileOnUnknownEvent !== undefined;
  }

  /** For a version that is too old. */
  warning(): string {
    const { harness, installer } = this.target;
    const consequence = this.isHarmful
      ? 'It ignores a settings file that holds these hooks, permission rules included'
      : 'The hooks may not work in it';
    return `${harness.title} ${this.version} is older than ${installer.releases.minimum}, the minimum. ${consequence}. Update ${harness.title}.`;
  }

  /**
   * The hooks that these settings can safely hold. Where the version that will read them is not known (a project's
   * settings also go to teammates), settings that restrain the agent get no event that could make it ignore them.
   */
  safeHooks(settings: JsonObject): { hooks: WantedHook[]; leftOut?: string } {
    const { harness, installer, project } = this.target;
    const { minimum, ignoresFileOnUnknownEvent: hazard } = installer.releases;
    const all = this.target.hooks();
    if (!hazard?.restrains(settings) || (this.version && !project)) return { hooks: all };
    const newer = [...new Set(all.map(({ event }) => event))].filter((event) => !hazard.knownEvents.includes(event));
    const reason = project
      ? "a teammate's version is not known. An install without --project adds them for you"
      : `your version was not found. To add them, install again with ${harness.name} on PATH`;
    return {
      hooks: all.filter(({ event }) => !newer.includes(event)),
      leftOut: `The hooks for ${newer.join(' and ')} are left out. They could make a ${harness.title} older than ${minimum} ignore your rules in this file, and ${reason}.`,
    };
  }

  /** What `install` says about the version, if anything. */
  note(): string | undefined {
    const { minimum, ignoresFileOnUnknownEvent } = this.target.installer.releases;
    if (this.isTooOld) return this.warning();
    if (this.version || !ignoresFileOnUnknownEvent) return undefined;
    return `Its version was not found. It must be ${minimum} or later: an older one may ignore this whole file.`;
  }
}
