import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseDate } from '../../lib/base/dates.ts';
import { oneLine } from '../../lib/base/plain.ts';
import { Document } from '../../lib/files/document.ts';
import { phaseLabel, phasesOf } from '../../lib/formats/mrs/read/plan.ts';
import { problemLog } from '../../lib/formats/mrs/read/problems.ts';
import { readResources } from '../../lib/formats/mrs/read/resources.ts';
import { setValue } from '../../lib/markdown/edit-value.ts';
import { allItems, itemsIn } from '../../lib/markdown/items.ts';
import { readLog } from '../../lib/markdown/log.ts';
import { valueNamed } from '../../lib/markdown/sections.ts';
import { todoFrom } from '../../lib/markdown/todos.ts';
import { redact } from '../../lib/secrets/redact.ts';

fc.configureGlobal({ seed: 20260304, numRuns: 500 });

const documentOf = (text: string) => new Document('notes.md', Buffer.from(text));
const joined = (parts: string[], glue = '') =>
  fc.array(fc.constantFrom(...parts), { size: 'medium' }).map((list) => list.join(glue));

// biome-ignore format: a list of fragments
const FRAGMENTS = ['\n', '\r\n', '\r', ' ', '\t', '#', '## ', '## Goal', '## P1', '- ', '- [ ] ', '[', '(', '1. ', '|', '|---|', '<!--', '-->', '--', '<', '>', '!', '```', '~~~', '`', '*', '_', '\\', ':', '=', '•', 'a', '1', '.', '中', '😀', '\ufeff', 'R1', 'Phase 1', 'Pinned: yes', 'sensitivity', 'token=', '://', '://a:', '@', 'curl ', 'eyJ', 'sk-', '?', '2026-03-'];

function readEverything(text: string): Document {
  const document = documentOf(text);
  for (const item of allItems(document).slice(0, 100)) todoFrom(document, item);
  valueNamed(document, 'goal');
  readLog(document, 5);
  readResources(document);
  problemLog(document);
  phasesOf(document);
  phaseLabel(text);
  parseDate(text);
  return document;
}

describe('Markdown', () => {
  test('any text can be read, into items that lie in order inside it', () => {
    fc.assert(
      fc.property(joined(FRAGMENTS), (text) => {
        const document = readEverything(text);
        const bounds = itemsIn(document, document).flatMap(({ start, end }) => [start, end]);
        expect([...bounds, document.end]).toEqual([...bounds, document.end].sort((a, b) => a - b));
        expect(redact(text).isWellFormed()).toBe(true);
      }),
    );
  });

  test('no-break spaces read as spaces', () => {
    const plan = documentOf('## Phase 2: Work offline\n- [ ] Cache it\n'.replaceAll(' ', '\u00a0'));
    expect(phasesOf(plan)).toMatchObject([{ number: '2', name: 'Work offline' }]);
    expect(itemsIn(plan, plan)).toMatchObject([{ mark: '', source: 'Cache it' }]);
  });

  test('any value that is written reads back, and leaves the next section alone', () => {
    fc.assert(
      fc.property(joined(FRAGMENTS), (start) => {
        const text = `${start}z`;
        const written = setValue(documentOf('## Goal\nold\n\n## Status\nactive\n<!-- note -->\n'), 'Goal', text);
        expect([valueNamed(written, 'goal').text, valueNamed(written, 'status').text]).toEqual([
          oneLine(text),
          'active',
        ]);
      }),
    );
  });

  test.each([
    ...FRAGMENTS,
    '<!--\n',
    '```a\n',
    '## a\n',
    '## R1 restricted\n- a\n',
    '| a |\n',
    'a\n',
    '- a\n',
    'pinned)',
    ' (added: ',
  ])('a megabyte of %j is read to the end', (fragment) => {
    const run = fragment.repeat(1_000_000 / fragment.length);
    const document = readEverything(`## Goal\n- x${run}y\n\n## Status ${run.slice(0, 200_000)}z\n\n## Last\nreached\n`);
    expect(valueNamed(document, 'last').text).toBe('reached');
    expect(redact(`key: ${run} reached`)).toMatch(/reached$/);
  });
});

test.each([
  ['2026-03-04 16:20', [2026, 2, 4, 16, 20]],
  ['2026/3/4', [2026, 2, 4]],
  ['2026年3月4日 16:20', [2026, 2, 4, 16, 20]],
  ['20260304_1620', [2026, 2, 4, 16, 20]],
  ['March 4th, 2026 4:20 pm', [2026, 2, 4, 16, 20]],
  ['25.03.2026', [2026, 2, 25]],
  ['03/04/2026', undefined],
  ['2026-13-01', undefined],
])('the date %s', (text, parts) => expect(parseDate(text)).toBe(parts && new Date(...parts).getTime()));
