// The day's turns and tool calls, in the mix of real sessions: 38% shell, 31% reads and searches, 21% edits.
import { randomFrom } from '../recovery/sentences.mjs';

const TURNS = 20;
const SAVE_TURNS = [6, 12, 18];
const COMPACT_AFTER = 8;
const CLEAR_AFTER = 14;
const isReadingTurn = (turn) => turn % 3 === 2;
const READING_TURN = ['search', 'read', 'read', 'search', 'read', 'fetch'];
/** What the 13 other turns share. With the saves and the 7 reading turns, that makes 200 calls. */
const WORK = { shell: 69, failure: 4, read: 20, search: 7, edit: 42, tasks: 10, fetch: 3 };
const COMMANDS = ['npm test', 'git diff --stat', 'npm run lint', 'ls src/part-1', 'git status --short', 'npx tsc'];
const EDITED_FILES = 14;

function shuffled(list, random) {
  const keys = list.map(random);
  return [...list.keys()].sort((a, b) => keys[a] - keys[b]).map((index) => list[index]);
}

/** Each turn as `{prompt, calls, reply, ending}`. A call has a `kind`, and names a file by its number. */
export function dayScript() {
  const random = randomFrom('a day');
  const numbers = Array.from({ length: TURNS }, (_, index) => index + 1);
  const working = numbers.filter((turn) => !isReadingTurn(turn));
  const work = Object.entries(WORK).flatMap(([kind, count]) => Array(count).fill(kind));
  let serial = 0;
  const callOf = (kind) => ({
    kind,
    id: `toolu_${++serial}`,
    file: Math.floor(random() * EDITED_FILES),
    command: kind === 'failure' ? 'npm test' : COMMANDS[serial % COMMANDS.length],
  });
  return numbers.map((turn) => {
    const share = work.filter((_, index) => working[index % working.length] === turn);
    const kinds = isReadingTurn(turn) ? READING_TURN : shuffled(share, random);
    return {
      prompt: isReadingTurn(turn)
        ? `How does the ledger of region ${turn} round a refund? Change nothing yet.`
        : `Move the refunds of region ${turn} to the new ledger, and keep the old ids.`,
      calls: [...kinds, ...(SAVE_TURNS.includes(turn) ? ['save'] : [])].map(callOf),
      reply: `${'The totals of both ledgers agree to the cent. '.repeat(12)}Shall I go on to region ${turn + 1}?`,
      ending: { [COMPACT_AFTER]: 'compaction', [CLEAR_AFTER]: 'clear' }[turn],
    };
  });
}
