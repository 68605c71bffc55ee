import { Misuse } from '../../lib/base/errors.ts';
import { oneLine } from '../../lib/base/plain.ts';
import type { RecordChange } from '../../lib/formats/writer-contract.ts';
import { scopeText } from '../../lib/recall/search-scope.ts';
import { type Arguments, type Command, type Flag, SLOT } from '../support/command.ts';
import { editRecord, givenFields, recordId } from '../support/records.ts';

const FIELDS: Record<string, Flag> = {
  signature: { value: 'TEXT', help: 'the part of the error message that stays the same (default: the symptom)' },
  scope: { value: 'KEY=VALUE', help: 'where it happens', repeats: true },
  cause: { value: 'TEXT', help: 'why it happens' },
  tried: { value: 'TEXT', help: 'what did not work; adds to what was tried before' },
  resolution: { value: 'TEXT', help: 'what fixed it' },
  verification: { value: 'TEXT', help: 'how you know that the fix works' },
  source: { value: 'TEXT', help: 'where the evidence is' },
  'recheck-when': { value: 'TEXT', help: 'what would make the fix doubtful' },
  status: { value: 'STATUS', help: 'open, resolved, stale or superseded' },
};

function changeIn(args: Arguments): RecordChange {
  const [action, ...words] = args.words;
  scopeText(args.all('scope'));
  const fields = givenFields(args, FIELDS);
  const text = oneLine(words.slice(action === 'add' ? 0 : 1).join(' '));
  if (action === 'add') {
    if (!text) throw new Misuse('add needs the symptom');
    return { fields: { ...fields, symptom: text } };
  }
  if (!['attempt', 'resolve', 'update'].includes(action ?? '')) throw new Misuse('say add, attempt, resolve or update');
  const id = recordId(args.words, 'P');
  if (action === 'attempt') {
    if (!text) throw new Misuse('attempt needs what you tried and what came of it');
    return { id, fields: { ...fields, attempt: text } };
  }
  if (text) throw new Misuse(`${action} takes an id and flags, and no other words`);
  if (action === 'resolve') return { id, fields: { ...fields, status: 'resolved' } };
  if (!Object.keys(fields).length) throw new Misuse('update needs a flag that says what to change');
  return { id, fields };
}

export const command: Command = {
  words: 'add SYMPTOM | attempt ID TEXT | resolve ID | update ID',
  flags: { ...FIELDS, ...SLOT },
  examples: [
    'carryover problem add "Uploads fail in CI" --signature "read ECONNRESET" --scope env=ci',
    'carryover problem attempt P001 "Raised the timeout: no change"',
    'carryover problem resolve P001 --resolution "Turn keep-alive off" --verification "20 green runs"',
  ],
  writesText: true,
  run: (args) => editRecord(args, 'problem', changeIn(args)),
};
