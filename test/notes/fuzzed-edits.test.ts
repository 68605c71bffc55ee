import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_CHANGES } from '../../cli/support/saving.ts';
import { Refusal } from '../../lib/base/errors.ts';
import { Document } from '../../lib/files/document.ts';
import { Notes } from '../../lib/files/notes.ts';
import { read as readAmnesia } from '../../lib/formats/amnesia/read.ts';
import { save as saveAmnesia } from '../../lib/formats/amnesia/save.ts';
import { read as readNative } from '../../lib/formats/mrs/read/index.ts';
import { save as saveNative } from '../../lib/formats/mrs/write/save.ts';
import { inProcess } from './in-process.ts';

// biome-ignore format: a list of lines
const LINES = ['', '## Goal', '## Goal: §', '> **Goal:** §', '## Active Todos', '## Completed Items', '## Dropped Items', '## Next Action', '## Current Phase', '## Phase 1: §', '**Status:** pending', '## Current state', '- Next: §', '- Phase: §', '## Decisions', '### Decisions', '## Constraints', '## Superseded', '## 2026-03-02: §', '## 2026-03-02', '### D2 §', '- **D1 — §:** why', '- Decision: §', '- Reason: §', '- Pinned: yes', '- Status: superseded', '  - Status: superseded', 'Superseded: §', '- [ ] §', '- [ ] § <!-- é -->', '  - [ ] §', '- [x] §', '- [-] §', '- [~] § — OWNED, started 2026-03-02', '  - §', '\t§', '- ~~§~~', '1. §', '§', '| § | b |', '|---|---|', '```', '<!--', '-->', '_(none)_', '- 中文 §'];

/** Each § becomes a word that is nowhere else, so that a loss shows. */
const fileOf = (name: string) =>
  fc
    .tuple(fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: 'max' }), fc.constantFrom('\n', '\r\n'))
    .map(([lines, ending]) => lines.map((line, at) => line.replace('§', `${name}${at}x`)).join(ending));

/** Notes that are read from memory. */
function notesOf(folder: string, files: Record<string, Buffer>): Notes {
  const documents = new Map(Object.entries(files).map(([file, bytes]) => [file, new Document(file, bytes)]));
  return Object.assign(new Notes(folder, folder), { load: (file) => documents.get(file) });
}

test.each([
  ['native', readNative, saveNative, ['task_state.md', 'plan.md', 'decisions.md']],
  ['amnesia', readAmnesia, saveAmnesia, ['PROMPT.md', 'PLAN.md', 'HISTORY.md']],
])('any %s notes can be read and changed, and lose no word', (_, read, save, names) => {
  const root = inProcess().project;
  const occasion = { point: { version: 1, time: Date.now(), files: {}, complete: false }, author: 'test' };
  const taskOf = (files) => {
    const notes = notesOf(root, files);
    const task = { ...read({ root }, notes), notes, folder: root };
    for (const { passages, view } of task.history()) passages.forEach(view);
    return { ...task, defects: task.check(), shown: task.details() };
  };
  const ask = fc.constantFrom('done', 'dropped', 'superseded', 'todos', 'goal');
  const property = fc.property(fileOf('a'), fileOf('b'), fileOf('c'), ask, fc.nat(), (a, b, c, kind, pick) => {
    const files = Object.fromEntries([a, b, c].map((text, at) => [names[at], Buffer.from(text)]));
    const words = `${a} ${b} ${c} a99x`.match(/[abc]\d+x/g);
    const word = words[pick % words.length];
    const asked = { goal: 'New', dropped: [{ text: word }], superseded: [{ text: word }] }[kind];
    let documents = [];
    try {
      ({ documents } = save(taskOf(files), { ...NO_CHANGES, [kind]: asked ?? [word] }, occasion));
    } catch (error) {
      if (error instanceof Refusal && /matches|never ends/.test(error.message)) return;
      throw error;
    }
    const after = { ...files, ...Object.fromEntries(documents.map(({ file, bytes }) => [file, bytes])) };
    const kept = Object.values(after).join('\n');
    expect(words.slice(0, -1).filter((one) => !kept.includes(one))).toEqual([]);
    expect(kept).not.toContain('\ufffd');
    const { shown, goal } = taskOf(after);
    if (kind === 'goal') expect(goal.text).toBe('New');
    if (kind === 'superseded') expect(JSON.stringify([shown.decisions, shown.constraints])).not.toContain(word);
  });
  fc.assert(property, { seed: 7, numRuns: 400 });
});
