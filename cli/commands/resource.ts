import { Misuse } from '../../lib/base/errors.ts';
import { count, oneLine } from '../../lib/base/plain.ts';
import { applyEdit, writerFor } from '../../lib/edit/edit-task.ts';
import type { RecordChange } from '../../lib/formats/writer-contract.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { pointer } from '../../lib/task/task.ts';
import { type Arguments, type Command, type Flag, type Outcome, SLOT } from '../support/command.ts';
import { currentTask } from '../support/current.ts';
import { editRecord, givenFields, recordId, shownPath } from '../support/records.ts';
import { columns } from '../support/table.ts';

const FIELDS: Record<string, Flag> = {
  name: { value: 'TEXT', help: 'what it is for' },
  pointer: { value: 'TEXT', help: 'its URL, path or command' },
  type: { value: 'TYPE', help: 'web-page, repo, database, ... or other:LABEL (default: guessed from the pointer)' },
  env: { value: 'TEXT', help: 'its environment, such as prod' },
  access: { value: 'TEXT', help: "the command that reads it, or a credential's name" },
  sensitivity: {
    value: 'LEVEL',
    help: 'restricted keeps it out of every digest (default internal)',
    choices: ['public', 'internal', 'restricted'],
  },
  verified: { value: 'TEXT', help: 'the date and version last read' },
  note: { value: 'TEXT', help: 'add a note under its id' },
};

function scan(args: Arguments): Outcome {
  if (args.words.length > 1 || Object.keys(givenFields(args, FIELDS)).length)
    throw new Misuse('scan takes only --write');
  const { project, task, notices } = currentTask(args);
  const draft = writerFor(task, 'scanResources');
  const { drafts, documents, report } = args.has('write') ? applyEdit(project, task, draft) : draft(task);
  const path = documents[0] && args.has('write') ? shownPath(task, documents[0].file) : undefined;
  const outcome = path
    ? `Wrote ${count(drafts.length, 'restricted row')} to ${path}. Check each, then: ${ownCommand()} resource update ID --name TEXT --sensitivity internal`
    : 'Nothing was written. Add --write to register these as restricted.';
  const lines = [
    columns(drafts.map((row) => [row.id, row.type, pointer(row), row.pointer])),
    ...drafts
      .filter((row) => row.heldCredential)
      .map((row) => `${pointer(row)} still holds a credential. Remove it there.`),
    ...report,
    outcome,
    ...(args.has('write') ? notices : []),
  ];
  return {
    text: drafts.length ? lines.join('\n') : 'The notes hold no pointer that is not registered.',
    json: { task: task.name, drafts, path },
  };
}

function changeIn(args: Arguments): RecordChange {
  const [action, ...words] = args.words;
  const fields = givenFields(args, FIELDS);
  if (args.has('write')) throw new Misuse('--write goes with scan');
  if (action === 'add') {
    if (!words.length === !fields.pointer || !fields.name) throw new Misuse('add needs one pointer and a --name');
    return { fields: { ...fields, pointer: oneLine(fields.pointer ?? words.join(' ')) } };
  }
  if (action !== 'update') throw new Misuse('say add, update or scan');
  const id = recordId(args.words, 'R');
  if (words.length > 1 || !Object.keys(fields).length)
    throw new Misuse('update takes an id, and flags that say what to change');
  return { id, fields };
}

export const command: Command = {
  words: 'add POINTER | update ID | scan',
  flags: { ...FIELDS, write: { help: 'for scan: register the pointers that it finds in the notes' }, ...SLOT },
  examples: [
    'carryover resource add http://localhost:3000 --name "Dev server" --access "npm run dev"',
    'carryover resource update R1 --sensitivity restricted',
    'carryover resource scan --write',
  ],
  writesText: true,
  run: (args) => (args.words[0] === 'scan' ? scan(args) : editRecord(args, 'resource', changeIn(args))),
};
