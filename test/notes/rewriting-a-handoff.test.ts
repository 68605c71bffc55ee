import { expect, test } from 'vitest';
import { started } from './support.ts';

function handedOver(...flags: string[]) {
  const box = started('--requirements', 'Parse rows');
  const write = (...more: string[]): string => box.ok('handoff', '--repo', ...more);
  write(...flags);
  const part = (title: string): string => box.read('.task-handoffs/main.md').split(`## ${title}\n`)[1].split('\n\n')[0];
  return { box, write, part };
}

test('a typed goal and next action stay until the notes change, and then the command quotes them', () => {
  const { box, write, part } = handedOver('--next', 'Ask Bob', '--goal', 'Ship the kiosk today');
  write('--checked', 'lint');
  expect([part('Intended outcome'), part('Next action')]).toEqual(['Ship the kiosk today', 'Ask Bob']);
  box.ok('pause', '--next', 'Rebase');
  expect(write()).toContain('next action "Ask Bob"');
  expect(part('Next action')).toBe('Rebase');
});

test('a restricted next action is not quoted', () => {
  const { box, write } = handedOver('--next', 'Call the VIP (sensitivity: restricted)');
  box.ok('save', '--next', 'Rebase');
  expect(write()).toContain('replaced the next action.');
});

test.each(['--done', '--drop'])('the next action goes once %s has ended its todo', (flag) => {
  const { box, write, part } = handedOver();
  box.ok('save', flag, 'parse');
  write();
  expect(part('Next action')).toBe('Unknown');
});

test('--done does not finish a step of the same call that mentions its words', () => {
  const { part } = handedOver(
    '--done',
    'backoff',
    '--todo',
    'Test the backoff',
    '--done',
    'parse',
    '--next',
    'Parse more',
  );
  expect(part('Completed steps')).toBe('- [x] backoff\n- [x] Parse rows');
  expect([part('Remaining steps'), part('Next action')]).toEqual(['- [ ] Test the backoff', 'Parse more']);
});

test('a check that is reported no longer remains', () => {
  const { write, part } = handedOver('--to-check', 'npm test', '--to-check', 'npm');
  write('--checked', 'npm test: 41 pass');
  expect(part('Remaining checks')).toBe('- npm');
});
