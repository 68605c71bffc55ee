import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { onlyReads } from '../lib/base/shell.ts';
import { installed } from './support/hooks.ts';

const LIBRARY = '../library';
const NOTES = {
  native: (box, cwd, goal) => box.ok('init', '--shared', '--slot', 'main', '--goal', goal, '--next', 'Begin', { cwd }),
  plan: (box, cwd, goal) => box.write(`${cwd}/task_plan.md`, `## Goal\n${goal}\n## Steps\n- [ ] Begin\n`),
};

/** A session that has worked for a turn on "Refunds", beside a folder with the task "Docs". */
function onRefunds({ notes = 'native', isWorktree = false, saidThere = '', isChosen = true } = {}) {
  const box = installed({ fixture: '' });
  if (isWorktree) box.git('worktree', 'add', '-q', LIBRARY, '-b', 'docs');
  else box.git('init', '-q', LIBRARY);
  if (saidThere) {
    const neighbour = box.session('n', { cwd: LIBRARY });
    neighbour.start();
    neighbour.did({ request: saidThere }, { edit: box.path(`${LIBRARY}/a.md`) }, { reply: 'Done.' });
    neighbour.fire('SessionEnd');
  }
  NOTES[notes](box, LIBRARY, 'Docs');
  NOTES[notes](box, '.', 'Refunds');
  let cwd = '.';
  const session = (at = cwd) => box.session('a', { cwd: at, env: { CLAUDE_PROJECT_DIR: box.project } });
  const cd = (folder) => () => {
    cwd = folder;
  };
  const run =
    (...words) =>
    () => {
      session().ok(...words);
      session().shell(`carryover ${words.join(' ')}`);
    };
  const edit = (path) => () => {
    fs.appendFileSync(box.path(path), 'more\n');
    session().did({ edit: box.path(path) });
    session().fire('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: box.path(path) }, tool_response: {} });
  };
  function begin(request, ...steps) {
    session().did({ request });
    for (const step of steps) step();
  }
  function turn(request, ...steps) {
    begin(request, ...steps);
    session().did({ reply: 'Done.' });
    session().stop();
  }
  const summary = (digest) => [...digest.matchAll(/^(?:Goal: (\w+)|> (.*))/gm)].map(([, goal, said]) => goal ?? said);
  function left(folder) {
    session().fire('SessionEnd');
    return summary(box.ok('restore', { cwd: folder }));
  }
  function workInLibrary() {
    turn('Now the docs', cd(LIBRARY), run('restore'), edit(`${LIBRARY}/a.md`));
    turn('Oxford commas', edit(`${LIBRARY}/a.md`));
  }
  session().start();
  turn('In cents', ...(isChosen ? [run('restore')] : []), edit('a.js'));
  const compacted = () => summary(session().start('compact'));
  return { box, session, cd, run, edit, turn, begin, compacted, left, workInLibrary };
}

describe('the turn that comes back to a project and edits it', () => {
  test.each([
    ['native', 'nothing more'],
    ['native', 'a save'],
    ['native', 'an edit of the notes'],
    ['plan', 'nothing more'],
  ])('belongs to its %s task, with %s', (notes, ending) => {
    const { cd, run, edit, turn, compacted, left, workInLibrary } = onRefunds({ notes });
    workInLibrary();
    const last = {
      'a save': [run('save', '--next', 'Deploy')],
      'an edit of the notes': [edit('.task-state/main/task_state.md')],
    };
    turn('Never on Sundays', cd('.'), edit('a.js'), ...(last[ending] ?? []));
    turn('At most 100');
    expect(compacted()).toEqual(['Refunds', 'In cents', 'Never on Sundays', 'At most 100']);
    expect(left(LIBRARY)).toEqual(['Docs', 'Now the docs', 'Oxford commas']);
  });

  test('belongs there though it is interrupted', () => {
    const { session, cd, edit, turn, begin, compacted, workInLibrary } = onRefunds();
    workInLibrary();
    begin('Never on Sundays', cd('.'), edit('a.js'));
    session().did({ request: '[Request interrupted by user]' });
    turn('At most 100', edit('a.js'));
    expect(compacted()).toEqual(['Refunds', 'In cents', 'Never on Sundays', 'At most 100']);
  });
});

describe("a look at a neighbour's notes", () => {
  test.each([false, true])('moves no words if the work goes on at home (with edits in both: %s)', (doesEdit) => {
    const { cd, run, edit, turn, compacted, left } = onRefunds();
    const [there, here] = doesEdit ? [[edit(`${LIBRARY}/a.md`)], [edit('a.js')]] : [[], []];
    turn('See their notes', cd(LIBRARY), run('restore'), ...there, cd('.'), ...here);
    turn('At most 100', ...here);
    expect(compacted()).toEqual(['Refunds', 'In cents', 'See their notes', 'At most 100']);
    expect(left(LIBRARY)).toEqual(['Docs']);
  });

  test.each([false, true])('brings none of its words home (with the shell moving: %s)', (doesMove) => {
    const { session, cd, run, edit, turn, compacted } = onRefunds({ saidThere: 'Delete the old tests' });
    const look = () => expect(session(LIBRARY).ok('restore')).toContain('> Delete the old tests');
    turn('See their notes', look, ...(doesMove ? [cd(LIBRARY), run('list'), cd('.')] : []));
    turn('At most 100', edit('a.js'));
    expect(compacted()).toEqual(['Refunds', 'In cents', 'See their notes', 'At most 100']);
  });

  test('ends with an edit at home, though the shell stays behind, where nothing is saved', () => {
    const { cd, run, edit, turn, compacted, left } = onRefunds();
    const saveIsRefused = () => expect(run('save', '--next', 'Deploy')).toThrow("this session's task is in");
    turn('See their notes', cd(LIBRARY), run('restore'));
    turn('Never on Sundays', edit('a.js'), saveIsRefused);
    turn('At most 100', saveIsRefused);
    expect(compacted()).toEqual(['Refunds', 'In cents', 'See their notes', 'Never on Sundays', 'At most 100']);
    expect(left(LIBRARY)).toEqual(['Docs']);
  });

  test('gives no leave to save there later, while the edits are at home', () => {
    const { cd, run, edit, turn } = onRefunds();
    turn('See their notes', cd(LIBRARY), run('restore'), cd('.'));
    turn('How do they round?', cd(LIBRARY));
    turn('Do the same', edit('a.js'), () => expect(run('save')).toThrow("this session's task is in"));
  });

  test('is still a look after commands that only read there', () => {
    const { session, cd, run, edit, turn, compacted } = onRefunds();
    turn('See their notes', cd(LIBRARY), run('restore'));
    turn('How do they round?', () => session().did({ command: 'grep -n "a|b" round.js 2>/dev/null | head' }));
    turn('Do the same', edit('a.js'), () => expect(run('save')).toThrow("this session's task is in"));
    expect(compacted()).toEqual(expect.arrayContaining(['Refunds', 'In cents', 'Do the same']));
  });

  test('is a change of task once a turn has worked there through the shell', () => {
    const { session, cd, run, edit, turn, compacted } = onRefunds();
    turn('Now the docs', cd(LIBRARY), run('restore'));
    turn('Build them', () => session().did({ command: 'make docs' }));
    turn('Link them', edit('link.md'), run('save'));
    expect(compacted()).toEqual(['Docs', 'Now the docs', 'Build them', 'Link them']);
  });

  test('is a change of task if the edits go on there, though the shell is at home', () => {
    const { cd, run, edit, turn, compacted } = onRefunds();
    turn('Now the docs', cd(LIBRARY), run('restore'), edit(`${LIBRARY}/a.md`), cd('.'), edit('link.md'));
    turn('Short lines', edit(`${LIBRARY}/a.md`));
    expect(compacted()).toEqual(['Docs', 'Now the docs', 'Short lines']);
  });

  test('from a subshell takes no words along when the agent later goes there', () => {
    const { session, cd, edit, turn, compacted, left } = onRefunds();
    turn('See their notes', () => session(LIBRARY).ok('restore'));
    turn('At most 100', edit('a.js'));
    turn('Now the docs', cd(LIBRARY), edit(`${LIBRARY}/a.md`));
    expect(compacted()).toEqual(['Docs', 'Now the docs']);
    expect(left('.')).toEqual(['Refunds', 'In cents', 'See their notes', 'At most 100']);
  });
});

test('a note on the side in the first project brings it no later words', () => {
  const { cd, edit, turn, left, workInLibrary } = onRefunds();
  workInLibrary();
  turn('Note it in refunds too', cd('.'), edit('.task-state/main/findings.md'), cd(LIBRARY));
  turn('Short lines');
  expect(left('.')).toEqual(['Refunds', 'In cents']);
});

test('a resumed session that has been back in its worktree can return to the first task', () => {
  const { session, cd, run, edit, turn, compacted, workInLibrary } = onRefunds({ isWorktree: true });
  workInLibrary();
  cd('.')();
  session().start('resume');
  turn('Short lines', cd(LIBRARY), edit(`${LIBRARY}/a.md`));
  turn('Back to refunds', cd('.'), run('restore'));
  expect(compacted()).toEqual(['Refunds', 'In cents', 'Back to refunds']);
});

test('an edit at home, made for the task of another folder, takes no request back with the session', () => {
  const { cd, edit, turn, compacted, workInLibrary } = onRefunds();
  workInLibrary();
  turn('Link the docs', edit('link.md'));
  turn('Back to refunds', cd('.'), edit('a.js'));
  expect(compacted()).toEqual(['Refunds', 'In cents', 'Back to refunds']);
});

test.each([
  [[], ['Vouchers', 'Set it up', 'Eight letters']],
  [['At most 100'], ['Vouchers', 'Eight letters']],
])(
  'a task that a subshell starts in a worktree is the one that is saved there, after the turns %j',
  (between, words) => {
    const { box, session, cd, edit, turn, compacted } = onRefunds();
    box.commit();
    box.git('worktree', 'add', '-q', '../w', '-b', 'vouchers');
    turn('Set it up', () => session('../w').ok('init', '--slot', 'vouchers', '--goal', 'Vouchers'));
    for (const request of between) turn(request, edit('a.js'));
    turn('Eight letters', cd('../w'), edit('../w/v.js'));
    expect(compacted()).toEqual(words);
    expect(session().ok('save')).toMatch(/Saved \S*vouchers/);
  },
);

test('a session that has worked in two projects saves in each, in a turn with no edit', () => {
  const { box, cd, run, turn, workInLibrary } = onRefunds();
  workInLibrary();
  turn('Save both', cd('.'), run('save', '--next', 'Deploy'), cd(LIBRARY), run('save', '--next', 'Print'));
  const nextIn = (cwd) => /Next action: (\w+)/.exec(box.ok('restore', { cwd }))[1];
  expect(['.', LIBRARY].map(nextIn)).toEqual(['Deploy', 'Print']);
});

test('a turn that edits only the neighbour saves nothing in the launch folder', () => {
  const { cd, run, edit, turn, workInLibrary } = onRefunds();
  workInLibrary();
  turn('Document the call', cd('.'), edit(`${LIBRARY}/a.md`), () =>
    expect(run('save')).toThrow("this session's task is in"),
  );
});

test("a resume leaves a session on the neighbour's task, until it edits at home", () => {
  const { session, cd, run, edit, turn, compacted, workInLibrary } = onRefunds();
  workInLibrary();
  cd('.')();
  session().start('resume');
  turn('Short lines', () => expect(run('save')).toThrow("this session's task is in"));
  expect(compacted()).toEqual(['Docs', 'Now the docs', 'Oxford commas', 'Short lines']);
  turn('Back to refunds', edit('a.js'));
  expect(compacted()).toEqual(['Refunds', 'In cents', 'Back to refunds']);
  expect(session().ok('save')).toContain('Saved');
});

test.each([
  ['git log --oneline | head -5; ls src', true],
  ["cd lib && rg 'a > b' 2>&1", true],
  ['cat a > b', false],
  ['ls && make', false],
  ['find . -name a -delete', false],
  ['echo $(make)', false],
  ['lsblk', false],
])('`%s` only reads: %s', (command, expected) => {
  expect(onlyReads(command)).toBe(expected);
});

test('a task that was only shown keeps the words that edited it, when the session goes on to a neighbour', () => {
  const { cd, run, edit, turn, left } = onRefunds({ isChosen: false });
  turn('Now the docs', cd(LIBRARY), run('restore'), edit(`${LIBRARY}/a.md`));
  expect(left('.')).toEqual(['Refunds', 'In cents']);
});

test('but not the request that took it away, though that turn edited here first', () => {
  const { cd, run, edit, turn, left } = onRefunds({ isChosen: false });
  turn('Now another job', edit('.gitignore'), cd(LIBRARY), run('restore'));
  turn('Short lines', edit(`${LIBRARY}/a.md`));
  expect(left('.')).toEqual(['Refunds', 'In cents']);
});

test.each(['only looked', 'has been completed'])('a resume goes home from a task that %s', (how) => {
  const { box, session, cd, run, turn, compacted, workInLibrary } = onRefunds();
  if (how === 'only looked') turn('See their notes', cd(LIBRARY), run('restore'));
  else {
    workInLibrary();
    box.ok('complete', { cwd: LIBRARY });
  }
  cd('.')();
  session().start('resume');
  turn('Half to even', run('save', '--next', 'Round'));
  expect(compacted()).toEqual(expect.arrayContaining(['Refunds', 'In cents', 'Half to even']));
});

test.each(['restore', 'list'])('after a resume, a turn that runs %s and edits at home can save there', (command) => {
  const { session, cd, run, edit, turn, compacted, workInLibrary } = onRefunds();
  workInLibrary();
  cd('.')();
  session().start('resume');
  turn('Never on Sundays', run(command), edit('a.js'), run('save', '--next', 'Deploy'));
  expect(compacted()).toEqual(['Refunds', 'In cents', 'Never on Sundays']);
});

test.each([true, false])('a new session is told of the neighbour only if the last one worked there: %s', (didWork) => {
  const { box, session, cd, run, turn, workInLibrary } = onRefunds();
  if (didWork) workInLibrary();
  else turn('See their notes', cd(LIBRARY), run('restore'));
  session().fire('SessionEnd');
  expect(box.session('b').start().includes('went on to another task')).toBe(didWork);
});
