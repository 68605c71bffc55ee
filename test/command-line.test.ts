import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { COMMANDS } from '../cli/command-table.ts';
import { parseArguments } from '../cli/support/parse.ts';
import { filesIn } from './notes/support.ts';
import { REPOSITORY, sandbox } from './support/sandbox.ts';

test('every command has help with an example and --json, and is in the manual', () => {
  const box = sandbox({ git: false });
  const manual = fs.readFileSync(`${REPOSITORY}/docs/commands.md`, 'utf8');
  for (const name of Object.keys(COMMANDS)) {
    expect(box.ok(name, '--help')).toMatch(new RegExp(`--json.*Example:\\n {2}carryover ${name}`, 's'));
    expect(manual).toMatch(new RegExp(`\`${name}\\b`));
  }
});

const parse = (argv) =>
  parseArguments(argv, {
    words: 'WORDS',
    flags: { slot: { value: 'NAME' }, todo: { value: 'TEXT', repeats: true }, force: {} },
  });

test.each([
  [['--slot', '007', '1e3'], ['1e3'], { slot: ['007'] }],
  [['--todo', '- item', '--todo', '-Wall', '--todo=--x=1'], [], { todo: ['- item', '-Wall', '--x=1'] }],
  [['--todo', '--force is unsafe', '--todo=a\nb=c'], [], { todo: ['--force is unsafe', 'a\nb=c'] }],
  [['--force', 'false', '-5', '- item'], ['false', '-5', '- item'], { force: [] }],
  [['a', '--', '--force', '--other', '--'], ['a', '--force', '--other', '--'], {}],
  [['-h'], [], { help: [] }],
])('the command line %j is read as it was typed', (argv, words, values) =>
  expect(parse(argv)).toEqual(expect.objectContaining({ words, values })),
);

test('the order of the flags is kept', () =>
  expect(parse(['--todo', 'a', '--slot=b=c', '--todo', 'd', '--', '--force']).order).toEqual(['todo', 'slot', 'todo']));

test.each([
  [['--constructor', 'x'], 'unknown flag --constructor'],
  [['--__proto__.a=1'], 'unknown flag --__proto__.a'],
  [['--no-force'], 'unknown flag --no-force'],
  [['-f'], 'unknown flag -f'],
  [['--force=no'], '--force takes no value'],
  [['--slot'], '--slot needs a value'],
  [['--slot='], '--slot needs a value'],
  [['--slot', ' '], '--slot needs a value'],
  [['--slot', '--force'], '--slot needs a value'],
  [['--slot', '--forse'], '--slot needs a value'],
  [['--slot', 'a', '--slot', 'b'], '--slot was given more than once'],
])('the command line %j is refused', (argv, message) => expect(() => parse(argv)).toThrow(message));

test.each([
  [['sav'], 'Did you mean save?'],
  [['save', '--decison', 'x'], 'Did you mean --decision?'],
  [['init', 'Fix login'], 'Example: carryover init --goal'],
])('the typo %j gets a short answer', (args, hint) => {
  const { exitCode, stderr } = sandbox({ git: false }).run(...args);
  expect([exitCode, stderr.split('\n').length < 7]).toEqual([2, true]);
  expect(stderr).toContain(hint);
});

test.each([[['archive']], [['init', '--force', '--goal', 'Second job']]])(
  '%j takes the handoff along, so finished work is not offered again',
  (args) => {
    const box = sandbox({ fixture: 'example-task' });
    box.ok('handoff', '--non-goal', 'No store credit');
    box.ok(...args);
    expect(box.ok('restore')).not.toMatch(/handoff|refund/i);
    const records = Object.keys(filesIn(box, `${box.home}/.local/state/carryover`));
    expect(records.filter((path) => !path.startsWith('spares/'))).toEqual([]);
    const kept = fs
      .readdirSync(box.path('.task-state/archive'), { recursive: true })
      .find((name) => name.includes('handoff'));
    expect(box.read(`.task-state/archive/${kept}`)).toContain('No store credit');
  },
);

test('reopening leaves complete a phase whose todo is done', () => {
  const box = sandbox();
  box.ok('init', '--goal', 'Ship it', '--requirements', 'Write the parser');
  for (const args of [['save', '--done', 'parser'], ['complete'], ['reopen']]) box.ok(...args);
  expect(box.read('.task-state/main/plan.md')).toMatch(/Write the parser\n\*\*Status:\*\* complete/);
});
