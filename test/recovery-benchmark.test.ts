import { expect, inject, test } from 'vitest';
import { baselineOf } from '../bench/recovery/baseline.mjs';
import { digestsOf } from '../bench/recovery/digests.mjs';
import { presentIn, rowsOf, share } from '../bench/recovery/score.mjs';
import { tasksOf } from '../bench/recovery/tasks.mjs';
import { tuningSet } from '../bench/recovery/tuning-set.mjs';

const english = (...sizes) => tasksOf({ ...tuningSet, languages: { English: tuningSet.languages.English } }, sizes);

test('on large tasks in every format, the digest holds each goal and next action, and more facts than the filter', () => {
  const rows = rowsOf(digestsOf(english('large'), [4000], inject('dist')));
  expect(
    share(
      rows.filter(({ kind }) => ['goal', 'next action', 'last request'].includes(kind)),
      'digest',
    ),
  ).toBe(1);
  expect(share(rows, 'digest')).toBeGreaterThan(Math.max(0.9, share(rows, 'baseline')));
});

test('the files hold every fact but the last request, and the filter loses none of a small task', () => {
  const absent = (text, facts) => facts.filter((fact) => !presentIn(text, [fact])[0]).map(({ kind }) => kind);
  for (const { name, files, facts } of tasksOf(tuningSet, ['small', 'large']))
    expect(absent(files.map(([, text]) => text).join('\n'), facts), name).toEqual(['last request']);
  for (const task of english('small'))
    expect(absent(baselineOf(task, 4000), task.facts), task.name).toEqual(['last request']);
});

test('the filter drops comments and ticked boxes, and keeps open boxes and both ends of other lists', () => {
  const list = (mark) => [...'abcdefgh'].map((letter) => `- ${mark}${letter}\n`).join('');
  const text = `<!-- A hint -->\n# Done\n${list('[x] ')}# Open\n${list('[ ] ')}# Log\n${list('')}`;
  expect(baselineOf({ files: [['notes.md', text]] }, 4000).trim()).toBe(
    `# Done\n# Open\n${list('[ ] ')}# Log\n- a\n- b\n- c\n- f\n- g\n- h`,
  );
});

test('a fact counts whatever its spacing and emphasis, but only whole', () => {
  const facts = [{ texts: ['Run `make` twice'] }, { texts: ['Keep the old index'] }, { texts: ['Run', 'docs/a.md'] }];
  expect(presentIn('- **run** make\n  twice\n- Keep the old ind…', facts)).toEqual([true, false, false]);
});
