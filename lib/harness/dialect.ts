import { type JsonObject, listAt, stringAt } from '../base/json.ts';
import type { HookEntry, HookEvent, Moment, Reply } from './harness.ts';
import type { NativeTask } from './transcript.ts';

// The parts of the hook protocol that the harnesses share.

const ORIGINS: Record<string, HookEvent['origin']> = {
  clear: 'clear',
  resume: 'resume',
  fork: 'resume',
  compact: 'compact',
};

export function commonEvent(payload: JsonObject): HookEvent {
  return {
    name: stringAt(payload, 'hook_event_name'),
    cwd: stringAt(payload, 'cwd'),
    sessionId: stringAt(payload, 'session_id'),
    transcript: stringAt(payload, 'transcript_path'),
    origin: ORIGINS[stringAt(payload, 'source') ?? ''] ?? 'startup',
    prompt: stringAt(payload, 'prompt'),
    isAutomatic: payload.trigger === 'auto',
    isExtraRound: payload.stop_hook_active === true,
    inSubagent: 'agent_id' in payload,
    model: stringAt(payload, 'model'),
  };
}

/** Context is valid only where a hook may add it. Anywhere else it fails the hook, or forces another request. */
export function commonOutput(hooks: HookEntry[], moment: Moment, event: HookEvent, reply: Reply): string {
  const names = hooks.filter((entry) => entry.moment === moment).map((entry) => entry.event);
  const hookEventName = names.find((name) => name === event.name) ?? names[0];
  const output = JSON.stringify({
    systemMessage: reply.toUser,
    hookSpecificOutput: reply.toModel && { hookEventName, additionalContext: reply.toModel },
    ...(reply.demand && { decision: 'block', reason: reply.demand }),
  });
  return output === '{}' ? '' : output;
}

/** The text of a string, or of a list of content blocks. */
export const blockText = (content: unknown): string =>
  typeof content === 'string'
    ? content
    : listAt(content)
        .flatMap((block) => stringAt(block, 'text') ?? [])
        .join('\n');

export const rowTime = (row: JsonObject): number => Date.parse(stringAt(row, 'timestamp') ?? '') || 0;

export function nativeTasks(items: unknown[], titleKey: string): NativeTask[] {
  return items.flatMap((item, index) => {
    const title = stringAt(item, titleKey);
    const status = stringAt(item, 'status');
    if (!title) return [];
    return {
      id: stringAt(item, 'id') ?? `${index + 1}`,
      title,
      description: stringAt(item, 'description'),
      status: status === 'in_progress' || status === 'pending' ? status : 'completed',
      blockedBy: listAt(item, 'blockedBy').map(String),
    };
  });
}

/** The files that a patch in OpenAI's apply_patch format changes. */
export const patchedPaths = (patch: string): string[] =>
  [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm)].map(([, path]) => path as string);

/** A prompt without the blocks that the harness put in front of it, in tags whose names match `known`. */
export function withoutInjections(text: string, known: RegExp): string {
  for (let rest = text.trim(); ; ) {
    const tag = /^<([\w-]+)[^>]{0,200}>/.exec(rest)?.[1];
    if (!tag || !known.test(tag)) return rest;
    const close = rest.indexOf(`</${tag}>`);
    rest = close < 0 ? '' : rest.slice(close + tag.length + 3).trim();
  }
}
