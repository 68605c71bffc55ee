import type { JsonObject } from '../base/json.ts';
import type { Harness, HookEvent, Reply } from '../harness/harness.ts';
import type { SessionContext } from '../session/context.ts';

export interface HookContext extends SessionContext {
  harness: Harness;
  event: HookEvent;
  payload: JsonObject;
}

export interface Answer extends Reply {
  /** What `doctor` may keep of `toModel`, where that quotes the user. */
  forTheRecord?: string;
}

/** Several things to say to the model, as one. */
export function together(...answers: (Answer | string | false | undefined)[]): Answer {
  const given = answers.map((answer): Answer => (typeof answer === 'string' ? { toModel: answer } : answer || {}));
  const joined = (texts: (string | undefined)[]): string | undefined => texts.filter(Boolean).join('\n') || undefined;
  return {
    toModel: joined(given.map(({ toModel }) => toModel)),
    forTheRecord: joined(given.map(({ forTheRecord, toModel }) => forTheRecord ?? toModel)),
  };
}
