import { type JsonObject, listAt, stringAt } from '../base/json.ts';
import type { HookEvent, Moment, NativeTask, Reply } from './harness.ts';

// The parts of the hook protocol that the harnesses share.

const ORIGINS: Record<string, HookEvent['origin']> = { clear: 'clear', resume: 'resume', compact: 'compact' };

export function commonEvent(payload: JsonObject): HookEvent {
  return {
    name: stringAt(payload, 'hook_event_name'),
    cwd: stringAt(payload, 'cwd'),
    sessionId: stringAt(payload, 'session_id'),
    transcript: stringAt(payload, 'transcript_path'),
    origin: ORIGINS[stringAt(payload, 'source') ?? ''] ?? 'startup',
    isAutomatic: payload.trigger === 'auto',
    isExtraRound: payload.stop_hook_active === true,
    inSubagent: 'agent_id' in payload,
    model: stringAt(payload, 'model'),
  };
}

/** Context is valid only where a hook may add it. Anywhere else it fails the hook, or forces another request. */
export function commonOutput(events: Record<string, Moment>, moment: Moment, event: HookEvent, reply: Reply): string {
  const names = Object.keys(events).filter((name) => events[name] === moment);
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
