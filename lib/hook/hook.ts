import type { Harness, HookEvent, Reply } from '../harness/harness.ts';
import type { JsonObject } from '../json.ts';
import type { Setting } from '../session/setting.ts';

export interface Hook extends Setting {
  harness: Harness;
  event: HookEvent;
  payload: JsonObject;
}

export interface Answer extends Reply {
  /** What `doctor` may keep of `toModel`, where that quotes the user. */
  forTheRecord?: string;
}
