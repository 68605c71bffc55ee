import { dig, isObject, type JsonObject, listAt, numberAt, parseObject, stringAt } from '../../base/json.ts';
import { blockText, nativeTasks, rowTime, withoutInjections } from '../dialect.ts';
import { type CommandEvent, isPrompt, type TranscriptEvent, type TranscriptReader } from '../transcript.ts';
import { rolloutFiles } from './rollouts.ts';

// A thread keeps the shape that it began in: newer ones hold items, older ones an event for each thing.

const IDE_MARKER = '## My request for Codex:';
const INJECTED_TAG =
  /^(?:environment_context|hook_prompt|turn_aborted|subagent_notification|user_shell_command|skill)$/;

function saidEvent(message: string, at: number): TranscriptEvent[] {
  const text = withoutInjections(message.split(IDE_MARKER).at(-1) as string, INJECTED_TAG);
  return text ? [{ kind: 'said', at, text }] : [];
}

function commandEvent(source: unknown, at: number): TranscriptEvent {
  const [code, status] = [numberAt(source, 'exit_code'), dig(source, 'status')];
  const hasFailed = !!code || status === 'failed';
  // A negative code is that of a command which Codex killed.
  const outcome: CommandEvent['outcome'] =
    status === 'declined' || (code ?? 0) < 0 ? 'stopped' : hasFailed ? 'failed' : 'passed';
  const id = stringAt(source, 'id') ?? stringAt(source, 'call_id');
  const command = String(listAt(source, 'command').at(-1) ?? '');
  return { kind: 'command', at, id, command, outcome, output: stringAt(source, 'aggregated_output') ?? '' };
}

function editEvents({ changes, status, success }: JsonObject, at: number): TranscriptEvent[] {
  const isApplied = success !== false && status !== 'failed' && status !== 'declined';
  return Object.keys(isApplied && isObject(changes) ? changes : {}).map((path) => ({ kind: 'edit', at, path }));
}

function fromEvent(source: JsonObject, at: number): TranscriptEvent[] {
  const text = stringAt(source, 'message') ?? blockText(source.content);
  switch (source.type) {
    case 'item_completed':
      return isObject(source.item) ? fromEvent(source.item, at) : [];
    case 'UserMessage':
    case 'user_message':
      return saidEvent(text, at);
    case 'AgentMessage':
    case 'agent_message':
      return [{ kind: 'reply', at, text }];
    case 'FileChange':
    case 'patch_apply_end':
      return editEvents(source, at);
    case 'CommandExecution':
    case 'exec_command_end':
      return [commandEvent(source, at)];
    case 'ContextCompaction':
    case 'context_compacted':
      return [{ kind: 'compaction', at }];
    case 'task_started':
      return [{ kind: 'usage', at, window: numberAt(source, 'model_context_window') }];
    case 'token_count': {
      const tokens = numberAt(source, 'info', 'last_token_usage', 'total_tokens');
      return [{ kind: 'usage', at, tokens, window: numberAt(source, 'info', 'model_context_window') }];
    }
    case 'task_complete': {
      const reply = stringAt(source, 'last_agent_message');
      if (source.error) return [{ kind: 'service-error', at }];
      return [...(reply ? [{ kind: 'reply', at, text: reply } as const] : []), { kind: 'turn-end', at }];
    }
    case 'turn_aborted':
      return [{ kind: 'interrupted', at }];
    default:
      return [];
  }
}

const argumentsOf = (call: unknown): JsonObject | undefined => parseObject(stringAt(call, 'arguments') ?? '');

function fromCall(call: JsonObject, at: number): TranscriptEvent {
  const input = argumentsOf(call);
  if (call.name === 'update_plan') return { kind: 'list', at, tasks: nativeTasks(listAt(input, 'plan'), 'step') };
  const command = stringAt(input, 'cmd') ?? stringAt(input, 'command') ?? listAt(input, 'command').at(-1);
  const id = stringAt(call, 'call_id');
  return command
    ? { kind: 'command', at, id, command: `${command}`, outcome: 'unknown', output: '' }
    : { kind: 'call', at };
}

function answerEvents(call: unknown, output: string, at: number): TranscriptEvent[] {
  const answers = parseObject(output)?.answers;
  return listAt(argumentsOf(call), 'questions').flatMap((question): TranscriptEvent[] => {
    const given = listAt(answers, stringAt(question, 'id') ?? '', 'answers');
    const text = given.map((answer) => `${answer}`.replace(/^user_note: /, '')).join('; ');
    const aside = `answering: ${stringAt(question, 'question')}`;
    return text && !dig(question, 'isSecret') ? [{ kind: 'said', at, text, aside }] : [];
  });
}

/** Some versions record how a command ended only in the text that the model got. */
function settle(command: CommandEvent, output: string): void {
  const code = /^(?:Process exited with code|Exit code:) (\d+)$/m.exec(output.slice(0, 300))?.[1];
  if (code) command.outcome = code === '0' ? 'passed' : 'failed';
  else if (/rejected by user|aborted by user/.test(output.slice(0, 300))) command.outcome = 'stopped';
  command.output = output.slice(output.indexOf('\nOutput:\n') + 1).replace(/^Output:\n/, '');
}

function dropTurns(events: TranscriptEvent[], turns: number): void {
  const starts = [...events.entries()].filter(([, event]) => isPrompt(event));
  if (turns > 0) events.length = starts.at(-turns)?.[0] ?? 0;
}

function events(rows: JsonObject[]): TranscriptEvent[] {
  const found: TranscriptEvent[] = [];
  const calls = new Map<unknown, { call: JsonObject; event: TranscriptEvent }>();
  let [goal, proposedPlan]: (string | undefined)[] = [];
  for (const row of rows) {
    const [at, payload] = [rowTime(row), isObject(row.payload) ? row.payload : {}];
    const objective = payload.type === 'thread_goal_updated' && stringAt(payload, 'goal', 'objective');
    if (row.type === 'session_meta' && payload.source === 'exec') found.push({ kind: 'scripted', at });
    else if (row.type === 'token_usage_record')
      found.push({ kind: 'usage', at, tokens: numberAt(payload, 'usage', 'total_tokens') });
    else if (payload.type === 'thread_rolled_back') dropTurns(found, numberAt(payload, 'num_turns') ?? 0);
    else if (dig(payload, 'item', 'type') === 'Plan') proposedPlan = stringAt(payload, 'item', 'text');
    else if (objective) {
      // The goal is written again whenever its status or its use of tokens changes.
      if (objective !== goal) found.push({ kind: 'said', at, text: objective, aside: 'set as the goal' });
      goal = objective;
    } else if (payload.type === 'function_call' || payload.type === 'custom_tool_call') {
      found.push(fromCall(payload, at));
      calls.set(payload.call_id, { call: payload, event: found.at(-1) as TranscriptEvent });
    } else if (payload.type === 'function_call_output') {
      const { call, event } = calls.get(payload.call_id) ?? {};
      if (event?.kind === 'command' && event.outcome === 'unknown') settle(event, blockText(payload.output));
      if (call?.name === 'request_user_input') found.push(...answerEvents(call, blockText(payload.output), at));
    } else if (row.type === 'event_msg') {
      for (const event of fromEvent(payload, at)) {
        const started = event.kind === 'command' && calls.get(event.id)?.event;
        // A command stays where it began: its end may be written turns later.
        if (started) Object.assign(started, event);
        else found.push(event);
        if (event.kind === 'said' && proposedPlan && /^Implement the plan\b/i.test(event.text))
          found.push({ kind: 'plan', at, text: proposedPlan });
      }
    }
  }
  return found;
}

export const transcript: TranscriptReader = {
  marks: {
    words: `"type":"(?:UserMessage|user_message|task_complete|turn_aborted|thread_goal_updated|thread_rolled_back|Plan|ContextCompaction|context_compacted)"|"source":"exec"|"request_user_input"|"output":"\\{\\\\"answers`,
    edits: '"type":"(?:FileChange|patch_apply_end)"|"name":"update_plan"',
    work: '"type":"(?:AgentMessage|agent_message|CommandExecution|exec_command_end|function_call(?:_output)?|custom_tool_call)"',
    usage: '"token_usage_record"|"model_context_window"|"ContextCompaction"|"context_compacted"',
  },
  copies: /"type":"compacted"/,
  events,
  signature: '"payload":',
  files: rolloutFiles,
};
