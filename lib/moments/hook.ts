import type { JsonObject } from '../base/json.ts';
import type { Harness, HookEvent, Moment, Reply } from '../harness/harness.ts';
import type { SessionContext } from '../session/context.ts';
import type { Located } from '../session/with-session.ts';

/** All that one run of a hook knows. */
export interface HookContext extends SessionContext, Located {
  harness: Harness;
  moment: Moment;
  event: HookEvent;
  payload: JsonObject;
  /** The install that made this call: global or project. */
  scope: string;
}

/** Whether what this hook says reaches a model. */
export const reachesModel = ({ harness, moment }: HookContext): boolean => harness.reachesModel.includes(moment);

/** Whether the agent goes on without waiting for this hook. */
export const isUnawaited = ({ harness, event }: HookContext): boolean =>
  harness.hooks.some((entry) => entry.async && entry.event === event.name);

/** Several things to say, as one. A string is for the model. */
export function together(...replies: (Reply | string | false | undefined)[]): Reply {
  const given = replies.map((reply): Reply => (typeof reply === 'string' ? { toModel: reply } : reply || {}));
  const joined = (key: keyof Reply): string | undefined =>
    given
      .map((reply) => reply[key])
      .filter(Boolean)
      .join('\n') || undefined;
  return { toModel: joined('toModel'), toUser: joined('toUser') };
}
