import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { office } from './office.ts';

test("a fork is given no task that has taken its parent's slot, before or after its parent is known", () => {
  const box = office('main');
  const a = box.open('a');
  a.ok('use', 'main');
  a.works('Use metres');
  a.quit();
  box.ok('init', '--force', '--goal', 'Rebuild search');
  const fork = box.open('f', 'fork');
  expect(fork.digest).toBe('');
  expect(() => fork.ok('save', '--next', 'Add the moon')).toThrow('--slot');
  fs.copySync(a.transcript, fork.transcript);
  expect(() => fork.ok('save', '--next', 'Add the moon')).toThrow('no longer here');
});

test.each([
  ['another terminal', "none is known to be this session's"],
  ['the user', 'Goal: Rebuild search'],
])('after %s has put a new task in its slot, a cleared terminal gets "%s"', (who, text) => {
  const box = office('main');
  const a = box.open('a');
  a.works('Use metres');
  (who === 'the user' ? box : box.open('b')).ok('init', '--force', '--goal', 'Rebuild search');
  expect(a.clear('c').digest).toContain(text);
});

describe('.active_plan', () => {
  function plans() {
    const box = office();
    for (const name of ['tides', 'mail'])
      box.write(`.planning/${name}/task_plan.md`, `## Goal\nThe ${name}\n## Steps\n- [ ] Begin\n`);
    box.write('.planning/.active_plan', 'tides');
    return box;
  }

  test('that has come to name another plan is mentioned, and takes no terminal from its own', () => {
    const box = plans();
    const a = box.open('a');
    box.write('.planning/.active_plan', 'mail');
    expect(a.clear('b').digest).toMatch(/Goal: The tides.*name as active, "mail"/s);
  });

  test('that names a finished plan brings back no older one, and hides no newer', () => {
    const box = plans();
    box.write('.planning/tides/task_plan.md', '## Goal\nThe tides\n## Steps\n- [x] Begin\n');
    expect(box.open('a').digest).toContain("none is known to be this session's");
    fs.utimesSync(box.path('.planning/tides/task_plan.md'), 1000, 1000);
    expect(box.open('b').digest).toMatch(/Goal: The mail(?!.*name as active)/s);
  });
});

test('a fork that had to wait for its parent to be known gets the notes then', () => {
  const box = office('tides', 'mail');
  box.ok('use', 'tides');
  box.open('x').ok('use', 'mail');
  const a = box.open('a');
  a.works('Use metres');
  a.quit();
  const fork = box.open('f', 'fork');
  fs.copySync(a.transcript, fork.transcript);
  expect([fork.digest, fork.prompt()]).toEqual(['', expect.stringContaining('Goal: The tides goal')]);
});

test('a terminal that has finished its task is cleared into the next, though another began that', () => {
  const box = office('main');
  const a = box.open('a');
  a.ok('complete');
  a.stop();
  box.open('b').ok('init', '--goal', 'Rebuild search');
  expect(a.clear('c').digest).toContain('Goal: Rebuild search');
});
