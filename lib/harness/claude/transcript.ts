import { basename } from 'node:path';
import { dig, type JsonObject, listAt, numberAt, stringAt } from '../../base/json.ts';
import { blockText, nativeTasks, rowTime } from '../dialect.ts';
import type { CommandEvent, NativeTask, TranscriptEvent, TranscriptReader } from '../transcript.ts';
import { isSpoken, isSynthetic, withoutRewound } from './rewinds.ts';
import { answersIn, queueReader, reasonIn, wordsIn } from './user-words.ts';

export const EDIT_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'];
export const SHELL_TOOLS = ['Bash', 'PowerShell'];
const TOKEN_COUNTS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];

export const editedPath = (input: unknown): string | undefined =>
  stringAt(input, 'file_path') ?? stringAt(input, 'notebook_path');

export const todosIn = (input: unknown): NativeTask[] => nativeTasks(listAt(input, 'todos'), 'content');

const blocksOf = (row: JsonObject): unknown[] => listAt(row, 'message', 'content');
const resultsIn = (row: JsonObject): unknown[] => blocksOf(row).filter((block) => dig(block, 'tool_use_id'));
const isPrompt = (row: JsonObject): boolean => row.type === 'user' && !resultsIn(row).length && !!wordsIn(row);

function commandResult(result: unknown): Pick<CommandEvent, 'outcome' | 'output'> {
  if (!dig(result, 'is_error')) return { outcome: result ? 'passed' : 'unknown', output: '' };
  // Only a command that ran has an exit code.
  const output = blockText(dig(result, 'content'));
  return { outcome: output.startsWith('Exit code') ? 'failed' : 'stopped', output };
}

function fromAssistant(
  row: JsonObject,
  at: number,
  results: Map<unknown, unknown>,
  isLast: boolean,
): TranscriptEvent[] {
  if (isSynthetic(row)) return row.isApiErrorMessage ? [{ kind: 'service-error', at }] : [];
  const tokens = TOKEN_COUNTS.reduce((sum, key) => sum + (numberAt(row, 'message', 'usage', key) ?? 0), 0);
  const fromBlock = (block: unknown): TranscriptEvent[] => {
    const [text, name, input] = [stringAt(block, 'text'), stringAt(block, 'name'), dig(block, 'input')];
    if (!name) return text ? [{ kind: 'reply', at, text }] : [];
    const result = results.get(dig(block, 'id'));
    const command = SHELL_TOOLS.includes(name) && stringAt(input, 'command');
    if (command) return [{ kind: 'command', at, command, ...commandResult(result) }];
    const path = EDIT_TOOLS.includes(name) && editedPath(input);
    if (path && !dig(result, 'is_error')) return [{ kind: 'edit', at, path, isUnanswered: isLast && !result }];
    return [name === 'TodoWrite' ? { kind: 'list', at, tasks: todosIn(input) } : { kind: 'call', at }];
  };
  return [{ kind: 'usage', at, tokens }, ...blocksOf(row).flatMap(fromBlock)];
}

function refusedThing(tool: string | undefined, input: unknown): string {
  const [command, path] = [stringAt(input, 'command'), editedPath(input)];
  if (tool === 'ExitPlanMode') return 'the plan';
  if (command) return `to run: ${command}`;
  return path ? `an edit of ${basename(path)}` : (tool ?? 'a call');
}

function fromResult(row: JsonObject, result: unknown, call: unknown, at: number): TranscriptEvent[] {
  const [name, input, reason] = [stringAt(call, 'name'), dig(call, 'input'), reasonIn(result)];
  // In place of an answer, the harness writes a long instruction of its own, whose first line is the gist.
  if (reason && name === 'AskUserQuestion')
    return [
      { kind: 'said', at, text: '', aside: `left a question unanswered; the harness noted: ${reason.split('\n', 1)}` },
    ];
  if (reason) return [{ kind: 'said', at, text: reason, aside: `refusing ${refusedThing(name, input)}` }];
  if (name !== 'ExitPlanMode' || dig(result, 'is_error')) return [];
  const text = stringAt(row, 'toolUseResult', 'plan') ?? stringAt(input, 'plan');
  return [
    { kind: 'plan', at, text, path: stringAt(row, 'toolUseResult', 'filePath') ?? stringAt(input, 'planFilePath') },
  ];
}

function fromUser(row: JsonObject, at: number, calls: Map<unknown, unknown>): TranscriptEvent[] {
  const [results, text] = [resultsIn(row), wordsIn(row)];
  const events = results.flatMap((result) => fromResult(row, result, calls.get(dig(result, 'tool_use_id')), at));
  for (const [question, answer] of answersIn(row))
    events.push({ kind: 'said', at, text: answer, aside: `answering: ${question}` });
  if (text) events.push({ kind: 'said', at, text, aside: results.length || row.attachment ? '' : undefined });
  if (text && row.entrypoint === 'sdk-cli') events.push({ kind: 'scripted', at });
  if (blockText(dig(row, 'message', 'content')).startsWith('[Request interrupted'))
    events.push({ kind: 'interrupted', at });
  return events;
}

function events(allRows: JsonObject[]): TranscriptEvent[] {
  const rows = withoutRewound(
    allRows.filter((row) => !row.isSidechain),
    isPrompt,
  );
  const [calls, results] = [new Map<unknown, unknown>(), new Map<unknown, unknown>()];
  for (const block of rows.flatMap(blocksOf)) {
    if (dig(block, 'tool_use_id')) results.set(dig(block, 'tool_use_id'), block);
    else calls.set(dig(block, 'id'), block);
  }
  // The results of earlier calls may not be among the rows.
  const lastUserRow = rows.findLastIndex(({ type }) => type === 'user');
  const sentInMidTurn = queueReader(rows);
  return rows.flatMap((row, position): TranscriptEvent[] => {
    const at = rowTime(row);
    const queued = row.type === 'queue-operation' && sentInMidTurn(row);
    if (queued) return [{ kind: 'said', at, text: queued, aside: '' }];
    if (row.subtype === 'compact_boundary') return [{ kind: 'compaction', at }];
    if (row.type === 'assistant') return fromAssistant(row, at, results, position > lastUserRow);
    return row.type === 'user' || row.type === 'attachment' ? fromUser(row, at, calls) : [];
  });
}

/** A refusal needs its call. A prompt needs the rows up to the reply that it follows, which also show a rewind. */
function needs(row: JsonObject): string | undefined {
  const [result] = resultsIn(row);
  if (result)
    return reasonIn(result) || dig(row, 'toolUseResult', 'isAgent') === false
      ? `"id":"${dig(result, 'tool_use_id')}"`
      : undefined;
  return row.parentUuid && (row.type === 'user' || !isSpoken(row)) ? `"uuid":"${row.parentUuid}"` : undefined;
}

export const transcript: TranscriptReader = {
  marks: {
    // Of the user's rows that carry a tool's result, only those that hold words or an approved plan too.
    words: `"type":"user"(?!.{0,300}?"tool_(?:use_id|result)")|"answers":\\{|the user said:|"\\},\\{"type":"text"|"queue(?:d_command|-operation)"|"isAgent":false|"compact_boundary"`,
    edits: `"name":"(?:${EDIT_TOOLS.join('|')}|TodoWrite)","input"|"is_error":true`,
    work: '"type":"(?:user|assistant)"',
    usage: '"type":"assistant"|"compact_boundary"',
  },
  copies: /"type":"(?:progress|api-request[\w-]*)"/,
  needs,
  events,
  signature: '"sessionId":',
};
