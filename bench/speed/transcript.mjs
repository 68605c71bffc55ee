// A transcript that grows as a harness writes it: the conversation, among the bookkeeping that makes up most of a real one.
import { randomUUID } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import { TRANSLATED } from '../../test/support/gemini-copilot.mjs';
import { transcriptText } from '../../test/support/payloads.mjs';

const SIGNATURE = 'A'.repeat(2500);
const SUMMARY = 'The refunds of the first regions have moved to the new ledger. '.repeat(190);
const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

function claudeRows(sessionId, cwd) {
  let uuid = null;
  const row = (type, fields) => {
    const parentUuid = uuid;
    uuid = randomUUID();
    const place = { userType: 'external', entrypoint: 'cli', cwd, sessionId, version: '2.1.146', gitBranch: 'main' };
    return { parentUuid, isSidechain: false, type, ...fields, uuid, timestamp: new Date().toISOString(), ...place };
  };
  const user = (content, fields) => row('user', { message: { role: 'user', content }, ...fields });
  return ({ request, reply, call, isCompaction, tokens, id, output, failed }) => {
    const usage = { input_tokens: 1, cache_read_input_tokens: tokens, output_tokens: 100, service_tier: 'standard' };
    const assistant = (block) =>
      row('assistant', { message: { model: 'a-model', id: `msg_${id}`, role: 'assistant', content: [block], usage } });
    const thinking = () => assistant({ type: 'thinking', thinking: '', signature: SIGNATURE });
    if (isCompaction)
      return [
        row('system', { subtype: 'compact_boundary', parentUuid: null, logicalParentUuid: uuid }),
        user(`This session is being continued. ${SUMMARY}`, { isCompactSummary: true }),
      ];
    if (request)
      return [
        { type: 'file-history-snapshot', messageId: uuid, snapshot: { trackedFileBackups: {} } },
        user(request, { promptSource: 'typed' }),
        thinking(),
      ];
    if (reply)
      return [
        assistant({ type: 'text', text: reply }),
        row('system', { subtype: 'turn_duration', durationMs: 60_000 }),
        { type: 'last-prompt', leafUuid: uuid, sessionId },
        { type: 'ai-title', aiTitle: 'Refunds', sessionId },
        { type: 'permission-mode', permissionMode: 'acceptEdits', sessionId },
      ];
    return [
      ...(call.tool_name === 'Edit' ? [thinking(), assistant({ type: 'text', text: 'Now the ledger call.' })] : []),
      assistant({ type: 'tool_use', id, name: call.tool_name, input: call.tool_input }),
      user([{ tool_use_id: id, type: 'tool_result', content: output, is_error: failed }], {
        toolUseResult: call.tool_response ?? output,
      }),
    ];
  };
}

/** Codex records each item twice: as an event, which `transcriptText` writes, and as the model saw it. */
function codexBookkeeping({ request, reply, call, isCompaction, id, output }, cwd) {
  const row = (type, payload) => ({ timestamp: new Date().toISOString(), type, payload });
  const item = (type, fields) => row('response_item', { type, ...fields });
  const message = (role, type, text) => item('message', { role, content: [{ type, text }] });
  if (isCompaction) return [row('compacted', { message: SUMMARY }), row('event_msg', { type: 'context_compacted' })];
  if (request)
    return [
      row('event_msg', { type: 'task_started', model_context_window: 258_400 }),
      row('turn_context', { cwd, model: 'a-model' }),
      message('user', 'input_text', request),
    ];
  if (reply) return [message('assistant', 'output_text', reply)];
  return [
    item('reasoning', { summary: [], encrypted_content: SIGNATURE.slice(1500) }),
    item('function_call', { name: call.tool_name, arguments: JSON.stringify(call.tool_input), call_id: id }),
    item('function_call_output', { call_id: id, output }),
  ];
}

const FIRST_ROWS = {
  codex: (id, cwd) => [
    { timestamp: new Date().toISOString(), type: 'session_meta', payload: { id, cwd, source: 'cli' } },
  ],
  gemini: (sessionId) => [{ sessionId, projectHash: 'a-hash', startTime: new Date().toISOString() }],
};

/**
 * Starts a transcript, and gives the function that adds steps to it. Steps are those of `transcriptText`, with an `id`,
 * and with the tool's event as `call`, or `{isCompaction}`.
 */
export function startTranscript(harness, path, sessionId, cwd) {
  writeFileSync(path, jsonLines(FIRST_ROWS[harness]?.(sessionId, cwd) ?? []));
  const rowsOf = claudeRows(sessionId, cwd);
  const textOf = (step) => {
    if (harness === 'claude') return jsonLines(rowsOf(step));
    const conversation =
      step.isCompaction && !TRANSLATED[harness] ? '' : transcriptText(harness, [step]).replace(/call-\d+-0/g, step.id);
    return (harness === 'codex' ? jsonLines(codexBookkeeping(step, cwd)) : '') + conversation;
  };
  return (...steps) => appendFileSync(path, steps.map(textOf).join(''));
}
