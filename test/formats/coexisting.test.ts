import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { findProject } from '../../lib/project/project.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';
import { tasksIn, texts } from './read.ts';

const FIXTURES = ['amnesia-basic', 'ledger-basic', 'planning-basic', 'handoff-by-hand'];

test("formats side by side are several tasks, and none is another's dirty work", () => {
  const box = sandbox();
  for (const fixture of FIXTURES) fs.copySync(join(REPOSITORY, 'fixtures', fixture), box.project);
  box.ok('init', '--goal', 'Native work');
  expect(tasksIn(box).map(({ name }) => name)).toEqual(['main', 'amnesia', 'invoices', 'plan', 'door']);
  expect(box.ok('restore', '--slot', 'invoices')).not.toContain('tide tables');
  expect(box.json('orient', '--slot', 'plan').dirty).toEqual([]);
});

test('an ordinary repository has no state', () => {
  const box = sandbox({ git: false });
  const files = [
    'PLAN.md',
    'HISTORY.md',
    'progress.md',
    'thoughts/ideas.yaml',
    'thoughts/shared/handoffs/README.md',
    '.planning/x/ROADMAP.md',
  ];
  for (const file of files) box.write(file, '## Goal\n- [ ] Something\n');
  expect(findProject(box.project)).toBeUndefined();
});

describe.each(FIXTURES)('%s', (fixture) => {
  function meaningOf(box) {
    const [task] = tasksIn(box);
    const { decisions, progress, constraints = [] } = task.details();
    const facts = [
      task.goal,
      task.next,
      ...task.todos,
      ...decisions.facts,
      ...(progress?.facts.slice(0, 1) ?? []),
      ...constraints,
    ];
    return [task.status, task.checkpoint?.branch, ...texts(facts).map((text) => text.toLowerCase())];
  }

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a byte-order mark', (text) => `\ufeff${text}`],
    ['capitals', (text) => text.replace(/^#+ .*|^\w+:/gm, (label) => label.toUpperCase())],
    ['tabs', (text) => text.replace(/^ {2}(?=-)/gm, '\t')],
    ['a title above', (text) => `Notes for the team\n\n${text}`],
  ])('reads the same with %s', (_, change) => {
    const box = sandbox({ fixture, git: false });
    const expected = meaningOf(box);
    for (const file of fs.readdirSync(box.project, { recursive: true }))
      if (/\.(md|yaml)$/.test(file)) box.write(file, change(box.read(file)));
    expect(meaningOf(box)).toEqual(expected);
  });
});
