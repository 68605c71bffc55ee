// What the user said in a transcript. These rules share no code with the readers that they judge.

export const PROMPT = 'prompt';
const MID_TURN = 'sent in mid-turn';
/** How the harnesses begin the notices that they file as the user's. */
const NOTICE = /^(?:<[a-z]+[-_]|\[Request interrupted|Caveat: |This session is being continued)/;

const message = (kind, text) => (typeof text === 'string' && text.trim() ? [{ kind, text }] : []);
const inTag = (name, text) => text.split(`<${name}>`)[1]?.split(`</${name}>`)[0];

/** The text of a message's blocks, less those that the harness or an editor added. */
function ownText(content) {
  const texts = Array.isArray(content) ? content.map((block) => block?.text) : [content];
  return texts.filter((text) => typeof text === 'string' && !NOTICE.test(text.trimStart())).join('\n');
}

function fromToolResult({ toolUseResult }, { is_error: isError, content }) {
  if (toolUseResult?.answers) return Object.values(toolUseResult.answers).flatMap((text) => message('answer', text));
  const refusal = isError ? ownText(content) : '';
  return refusal.startsWith('The user doesn')
    ? message('reason for a refusal', refusal.split('the user said:\n')[1]?.split('\n')[0])
    : [];
}

function fromClaudeRow(row, queue) {
  if (row.operation) return fromQueue(queue, row);
  const { attachment, type } = row;
  const content = row.message?.content;
  if (row.isSidechain || row.isMeta || row.isCompactSummary || row.promptSource === 'system') return [];
  if (attachment?.type === 'queued_command' && attachment.commandMode === 'prompt')
    return message(MID_TURN, ownText(attachment.prompt));
  if (type !== 'user') return [];
  if (row.planContent) return message('approved plan', row.planContent);
  const result = Array.isArray(content) && content.find((block) => block?.type === 'tool_result');
  if (result) return [...fromToolResult(row, result), ...message('sent with an approval', ownText(content))];
  // A command of the harness's own, such as /model, starts with its name instead.
  if (typeof content === 'string' && content.startsWith('<command-message>'))
    return message('slash command', inTag('command-args', content) || inTag('command-name', content));
  return message(PROMPT, ownText(content));
}

/** Older versions record a message sent in mid-turn only as it joins a queue and is removed from it. */
function fromQueue(queue, { operation, content }) {
  if (operation === 'enqueue') queue.push(ownText(content));
  else if (operation === 'popAll') queue.length = 0;
  else {
    const text = queue.shift();
    if (operation === 'remove') return message(MID_TURN, text);
  }
  return [];
}

function fromCodexRow({ type, payload }) {
  const isItem = payload.type === 'item_completed' && payload.item?.type === 'UserMessage';
  if (type !== 'event_msg' || !(isItem || payload.type === 'user_message')) return [];
  // An editor puts its open files above this heading.
  return message(
    PROMPT,
    ownText(isItem ? payload.item.content : payload.message)
      .split('## My request for Codex:')
      .pop(),
  );
}

/** `{harness, cwd, messages}`, with each message as `{kind, text}`. Those that the user took back are gone. */
export async function sessionIn(rows) {
  const session = { harness: 'claude', cwd: undefined, messages: [] };
  // For each row that a prompt followed, how many messages there were. A second prompt after it is a rewind.
  const countAfter = new Map();
  const seen = new Set();
  const queue = [];
  for await (const row of rows) {
    const { payload, parentUuid, uuid } = row;
    if (row.type === 'session_meta') session.harness = 'codex';
    // A subagent's prompts come from its parent.
    if (payload?.source?.subagent) break;
    session.cwd ??= row.cwd ?? payload?.cwd;
    if (uuid && seen.has(uuid)) continue;
    seen.add(uuid);
    const found = payload ? fromCodexRow(row) : fromClaudeRow(row, queue);
    if (payload?.type === 'thread_rolled_back' && payload.num_turns) session.messages.splice(-payload.num_turns);
    if (parentUuid && found[0]?.kind === PROMPT) {
      session.messages.splice(countAfter.get(parentUuid) ?? Infinity);
      countAfter.set(parentUuid, session.messages.length);
    }
    // Newer versions record it a second time.
    const isRepeat = ({ kind, text }) => kind === MID_TURN && session.messages.some((said) => said.text === text);
    session.messages.push(...found.filter((each) => !isRepeat(each)));
  }
  return session;
}
