import { execaSync } from 'execa';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { deadPid, filesIn, GOAL, installed, NOTES } from './support/hooks.ts';
import { modelText } from './support/payloads.mjs';

const LIST = 'open tasks, and none is known to be';

function twoTasks() {
  const box = installed({ fixture: '' });
  for (const slot of ['auth', 'billing']) box.ok('init', '--slot', slot, '--goal', `The ${slot} goal`);
  return box;
}

/** A session that did `steps` and whose process is gone. */
function crashed(box, steps, options = {}, id = 'earlier') {
  const session = box.session(id, { pid: deadPid(), ...options });
  session.start();
  session.did(...steps);
  return session;
}

describe('own task', () => {
  test('compaction brings back the task that the session wrote to, not the newest', () => {
    const box = twoTasks();
    const session = box.session();
    expect(session.start()).toMatch(/billing \(newest\).*auth/s);
    session.ok('save', '--slot', 'auth', '--next', 'Rotate');
    box.session('other').ok('save', '--slot', 'billing');
    expect(session.start('compact')).toContain('Goal: The auth goal');
    expect(session.start('compact')).not.toContain('billing');
    expect(box.session('third', { pid: process.ppid }).start()).toContain(LIST);
  });

  test('a clear keeps the task where the process links the sessions, and else asks', () => {
    const box = twoTasks();
    for (const harness of ['claude', 'codex']) {
      const [first, second] = [
        box.session(`${harness}-a`, { harness, pid: process.pid }),
        box.session(`${harness}-b`, { harness, pid: process.ppid }),
      ];
      for (const [session, slot] of [
        [first, 'auth'],
        [second, 'billing'],
      ]) {
        session.start();
        session.ok('use', slot);
      }
      first.fire('SessionEnd', { reason: 'clear' });
      expect(box.session(`${harness}-a2`, { harness, pid: process.pid }).start('clear')).toContain(
        harness === 'claude' ? 'Goal: The auth goal' : LIST,
      );
    }
  });

  test('writing a task by hand from the shell chooses it, and reading one does not', () => {
    const session = twoTasks().session();
    session.start();
    session.shell('echo "- done" >> ".task-state/auth/progress.md"');
    session.shell('cat .task-state/billing/task_state.md 2>/dev/null');
    session.shell('grep -n "=>" .task-state/billing/plan.md');
    session.shell('cat > notes.txt <<END\n> .task-state/billing/plan.md\nEND');
    expect(session.start('compact')).toContain('Goal: The auth goal');
  });

  test('the only task saved on this branch is chosen, and says so', () => {
    const box = twoTasks();
    box.git('switch', '-qc', 'keys');
    box.ok('save', '--slot', 'auth');
    box.ok('save', '--slot', 'auth');
    expect(box.session().start()).toMatch(
      /Goal: The auth goal.*only open task saved on this branch. Also open: billing.*--slot auth/s,
    );
  });

  test('`use` in a plain terminal sets the task for new sessions, and not for running ones', () => {
    const box = twoTasks();
    const running = box.session('running', { pid: process.ppid });
    running.start();
    running.ok('use', 'auth');
    box.ok('use', 'billing');
    expect(box.session('new').start()).toContain('Goal: The billing goal');
    expect(running.start('compact')).toContain('Goal: The auth goal');
  });

  test('a session that archives its task is asked, and not moved to another', () => {
    const box = twoTasks();
    const session = box.session();
    session.start();
    for (const args of [['use', 'auth'], ['complete'], ['archive']]) session.ok(...args);
    expect(session.start('compact')).toContain('1 open task, and none is known');
    expect(() => session.ok('save', '--progress', 'About auth')).toThrow(/task is no longer here/);
    expect(box.session('next').start('clear')).toContain('Goal: The billing goal');
  });

  test('a completed task does not compete, but its own session is not handed another', () => {
    const box = twoTasks();
    const session = box.session();
    session.start();
    session.ok('save', '--slot', 'auth', '--status', 'completed');
    expect(session.start('compact')).toMatch(/^carryover: this task is completed[^\n]*auth goal[^\n]*$/);
    expect(box.session('next').start('clear')).toContain('Goal: The billing goal');
  });
});

describe('identity', () => {
  test('a session is not given, and does not save into, a task that took its slot', () => {
    const box = installed();
    const session = box.session();
    session.start();
    box.session('other').ok('init', '--force', '--slot', 'main', '--goal', 'Rebuild the index');
    expect(session.start('compact')).toContain('1 open task, and none is known');
    expect(() => session.ok('save', '--next', 'Add the limit')).toThrow(/no longer here/);
  });

  test('a session follows its task through a rename, but not into a copy of it', () => {
    const box = installed();
    const session = box.session();
    box.ok('save');
    session.start();
    session.did({ request: 'Drop the refunds table' });
    fs.moveSync(box.path(NOTES), box.path('.task-state/refunds'));
    expect(session.start('compact')).toMatch(/Task "refunds".*Drop the refunds/s);
    fs.copySync(box.path('.task-state/refunds'), box.path('.task-state/search'));
    session.fire('SessionEnd');
    expect(box.ok('restore', '--slot', 'search')).not.toContain('Drop the refunds');
    box.ok('archive', '--slot', 'refunds');
    expect(() => session.ok('save', '--next', 'Add the limit')).toThrow(/no longer here/);
  });

  test('without git, a stranger at the old path gets no recap, and the folder keeps its own through git init', () => {
    const box = installed({ fixture: '' });
    fs.removeSync(box.path('.git'));
    box.session('a').start();
    box.session('a').did({ request: 'Export the payroll' }, { edit: 'pay.js' });
    box.session('a').fire('SessionEnd');
    box.git('init', '-q');
    expect(box.ok('restore')).toContain('Export the payroll');
    fs.moveSync(box.project, box.path('../renamed'));
    fs.ensureDirSync(box.project);
    expect(box.ok('restore')).not.toContain('Export the');
  });

  test('a recap with no task names the branch of its work once the worktree has left that', () => {
    const box = installed({ fixture: '' });
    box.session('a').start();
    box.git('checkout', '-qb', 'refunds');
    box.session('a').did({ request: 'Drop the refunds table' }, { edit: 'pay.js' });
    box.session('a').fire('SessionEnd');
    expect(box.ok('restore')).toMatch(/^(?!.*branch).*Drop the refunds/s);
    box.git('checkout', '-qb', 'search');
    expect(box.ok('restore')).toContain('That work was on refunds, but this worktree is now on branch search.');
  });

  test('a session keeps its task in a package with a plan of its own, and follows the agent to another worktree', () => {
    const box = installed();
    box.write('web/task_plan.md', '## Goal\nRestyle the login\n### Phase 1: Do\n- [ ] Delete the theme\n');
    box.session().start();
    const inPackage = box.session('session-1', { cwd: 'web' });
    expect(inPackage.start('compact') + inPackage.ok('restore')).toMatch(/^(?!.*Restyle).*Goal: Let support/s);
    box.git('worktree', 'add', '-q', '../w');
    expect(box.session('session-1', { cwd: '../w' }).start('compact')).toContain(`in ${box.path(`../w/${NOTES}`)}`);
  });

  test("a renamed project keeps its recap, a stranger at its old path gets none, and a terminal's follows it to a worktree", () => {
    const box = installed({ fixture: '' });
    box.session('a').start();
    box.session('a').did({ request: 'Export the payroll' }, { edit: 'pay.js' });
    box.git('worktree', 'add', '-q', '../w');
    expect(box.session('b', { cwd: '../w' }).start('clear')).toContain('Export the payroll');
    fs.moveSync(box.project, box.path('../renamed'));
    fs.ensureDirSync(box.project);
    box.git('init', '-q');
    expect(box.ok('restore') + box.run('recall', 'payroll').stdout).not.toContain('Export the');
    expect(box.ok('restore', { cwd: '../renamed' })).toContain('Export the payroll');
  });

  test('a change of task keeps the prompt that asked for it, and nothing older, through any clears', () => {
    const box = twoTasks();
    const [first, second] = [box.session('a'), box.session('b')];
    first.start();
    first.ok('use', 'auth');
    first.did({ request: 'Delete the old keys' }, { reply: 'Done.' });
    second.start('clear');
    second.did({ request: 'Rotate them too' }, { reply: 'Done.' }, { request: 'Now billing, and never round up' });
    second.ok('use', 'billing');
    expect(box.session('c').start('clear').match(/^> .*/gm)).toEqual(['> Now billing, and never round up']);
  });

  test('a task that follows a finished one keeps all the talk since', () => {
    const box = installed();
    const session = box.session();
    session.start();
    session.did({ request: 'Finish the refunds' });
    session.ok('complete');
    session.stop();
    session.did({ request: 'Next, a search page' }, { reply: 'Go on.' }, { request: 'Start it' });
    session.ok('init', '--goal', 'Search');
    expect(session.start('compact').match(/^> .*/gm)).toEqual(['> Next, a search page', '> Start it']);
  });

  test('the home folder is not the project of the folders below it', () => {
    const box = installed({ fixture: '', git: false, projectName: 'home/code/shop' });
    box.git('init', '-q', { cwd: box.home });
    box.write(`${box.home}/task_plan.md`, '## Goal\nSort my photos\n### Phase 1: Do\n- [ ] Delete them\n');
    expect(box.session().start()).toBe('');
    box.ok('init', '--goal', GOAL);
    expect(box.exists(NOTES)).toBe(true);
  });

  test("editing a task's file through a linked path chooses it", () => {
    const box = twoTasks();
    fs.symlinkSync(box.project, box.path('../link'));
    box.session().fire('PostToolUse', {
      tool_name: 'Edit',
      tool_input: { file_path: box.path('../link/.task-state/auth/plan.md') },
    });
    expect(box.session().start('compact')).toContain('Goal: The auth goal');
  });
});

describe('the recap, through the hooks', () => {
  test.each(['claude', 'codex', 'grok'])('is read from a %s transcript, redacted, and never stored', (harness) => {
    const box = installed();
    const session = box.session('s', { harness });
    session.start();
    session.did(
      { request: 'First use postgres://u:FAKEPW@db.invalid/x for the trial' },
      { command: 'npm test', failed: true, output: 'one failed' },
      { command: 'npm run lint', failed: true, output: 'fixed later' },
      { command: 'npm run lint' },
      { edit: box.path('src/refund.js') },
      { edit: '/elsewhere/private.js' },
      { reply: 'Half done.' },
    );
    if (harness === 'grok') session.fire('PostCompact');
    expect(harness === 'grok' ? session.shell() : session.start('compact')).toMatch(
      /> First use postgres:\/\/u:\[redacted\]@db.invalid\/x for the trial\n.*\n- The agent last said: Half done.\n- Files edited: src\/refund.js\n- Last failing command: npm test → .*one failed\n/,
    );
    expect(Object.values(filesIn(box.state)).join()).not.toMatch(/for the trial|FAKEPW|Half done/);
  });

  test('survives an idle session in between, and is searched by recall with or without a task', () => {
    const box = installed();
    crashed(box, [{ request: 'Cap the refunds at ninety days' }]);
    crashed(box, [], {}, 'idle');
    expect(box.session().start()).toContain('> Cap the refunds');
    expect(box.ok('recall', 'ninety')).toMatch(
      /The user said, in Claude Code on .*\n {2}Cap the refunds at ninety days/,
    );
    fs.removeSync(box.path('.task-state'));
    expect(box.ok('recall', 'ninety')).toContain('Cap the refunds at ninety days');
    box.configure({ unsavedWork: false });
    expect(box.run('recall', 'ninety').stdout + box.ok('restore')).not.toContain('Cap the refunds');
  });

  test('without git, the project is the folder where the session began', () => {
    const box = installed({ fixture: '', git: false });
    box.write('src/a.js', '');
    crashed(box, [{ request: 'Cap the refunds' }, { edit: box.path('src/a.js') }]);
    expect(box.session().start()).toContain('there is earlier work');
    expect(box.session('session-1', { cwd: 'src' }).ok('restore')).toContain('> Cap the refunds');
    expect(fs.readdirSync(box.project)).toEqual(['src']);
  });

  test('with no process id, as without the launcher, a cleared session is pointed to', () => {
    const box = installed();
    const call = (moment, id, more) => {
      const input = JSON.stringify({
        sessionId: id,
        cwd: box.project,
        transcriptPath: box.session(id).transcript,
        ...more,
      });
      return execaSync(
        process.execPath,
        [`${box.home}/.local/share/carryover/hook.cjs`, 'grok', moment],
        box.options({ input }),
      ).stdout;
    };
    call('tool', 'a', { toolName: 'read_file' });
    box.session('a', { harness: 'grok' }).did({ request: 'Cap the refunds' }, { reply: 'Done.' });
    expect(call('tool', 'b', { toolName: 'read_file' })).toContain('there is earlier work');
  });

  test('a transcript of unknown shape shows in doctor', () => {
    const box = installed();
    fs.writeFileSync(crashed(box, []).transcript, '{"speaker": "human", "said": "Cap the refunds"}\n');
    expect(box.session().start()).toContain(GOAL);
    expect(box.run('doctor').stdout).toContain('has a shape that this version does not know');
  });
});

describe('native task lists', () => {
  function planned(box) {
    const tasks = [
      { id: '1', subject: 'Schema', status: 'completed' },
      { id: '2', subject: 'Interface', description: 'Blocked detail', status: 'pending', blockedBy: ['3'] },
      {
        id: '3',
        subject: 'Endpoint',
        description: 'POST /refunds, password=hunter22',
        status: 'in_progress',
        blockedBy: ['1'],
      },
      { id: '4', subject: 'Audit log', description: 'One row a refund', status: 'pending' },
    ];
    for (const task of tasks) fs.outputJsonSync(`${box.home}/.claude/tasks/earlier/${task.id}.json`, task);
    crashed(box, []).fire('PostToolUse', { tool_name: 'TaskUpdate' });
  }

  test('come back in working order, with descriptions for what is up next', () => {
    const box = installed();
    planned(box);
    expect(box.session().start()).toContain(
      '- [in progress] Endpoint — POST /refunds, password=[redacted]\n- [next] Audit log — One row a refund\n- Interface (after: Endpoint)\n',
    );
    expect(Object.values(filesIn(box.state)).join()).not.toContain('hunter22');
  });

  test('are kept without a secret that the user gave when asked', () => {
    const box = installed();
    const session = box.session();
    session.did({ request: 'Go' }, { reply: 'What is the database password?' }, { request: 'Blu3Falcon9' });
    const todos = [{ content: 'Connect using Blu3Falcon9', status: 'pending' }];
    session.fire('PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos } });
    expect(box.ok('tasks')).toContain('Connect using [redacted]');
    expect(Object.values(filesIn(box.state)).join()).not.toContain('Falcon');
  });

  test("yield to the task's files and to a later list, and expire after a week", () => {
    const box = installed();
    planned(box);
    box.replace(`${NOTES}/task_state.md`, '## Completed Items', '## Completed Items\n- [x] endpoint');
    const todos = [{ content: 'Audit log', status: 'completed' }];
    crashed(box, [], {}, 'later').fire('PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos } });
    expect(box.session().start()).toMatch(/own task list:\n- \[next\] Interface — Blocked detail\n[^-]/);
    for (const name of Object.keys(filesIn(`${box.state}/sessions`)))
      box.replace(`${box.state}/sessions/${name}`, /(?<="list":\{.*?"at":)\d+/, '1000');
    expect(box.session('next week').start()).not.toContain('own task list');
  });

  test('do not pass to a new task in the same slot', () => {
    const box = installed();
    planned(box);
    box.ok('init', '--force', '--goal', 'Translate the docs');
    expect(box.session().start()).toMatch(/^(?!.*Endpoint).*Translate the docs/s);
  });

  test('stay with their task when the session moves to another', () => {
    const session = twoTasks().session();
    const todos = [];
    for (const slot of ['auth', 'billing']) {
      session.ok('use', slot);
      todos.push({ content: `Item for ${slot}`, status: 'pending' });
      session.fire('PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos } });
    }
    for (const slot of ['auth', 'billing'])
      expect(session.ok('use', slot).match(/Item for \w+/g)).toEqual([`Item for ${slot}`]);
  });

  test('are listed and searched by `tasks`', () => {
    const box = installed();
    planned(box);
    const titles = (...args) => box.json('tasks', ...args).tasks.map(({ title }) => title);
    expect(titles()).toEqual(['Endpoint', 'Audit log', 'Interface']);
    expect(titles('--all')).toContain('Schema');
    expect(titles('--search', 'REFUND row')).toEqual(['Audit log']);
    expect(box.ok('tasks')).toMatch(/^\[in_progress\] Endpoint \(main, claude, just now\)/);
  });
});

describe('the early warning', () => {
  function editAt(box, tokens, window, id = 'session-1') {
    const session = box.session(id);
    session.start();
    session.did({ request: 'Go' }, { edit: box.path('limit.js'), tokens });
    const fields = {
      tool_name: 'Edit',
      tool_input: { file_path: box.path('limit.js') },
      context_window: { context_window_size: window },
    };
    return () => modelText(session.fire('PostToolUse', fields));
  }

  test('170k tokens warn once in a 200k window, and not in a 1M or an unknown one', () => {
    const box = installed();
    const edit = editAt(box, 170_000, 200_000);
    const warning = edit();
    expect(warning).toContain('about 170k tokens, so compaction is near');
    expect(warning).not.toContain('%');
    expect([edit(), editAt(box, 170_000, 1_000_000, 'b')(), editAt(box, 170_000, undefined, 'c')()]).toEqual([
      '',
      '',
      '',
    ]);
  });

  test('learns the point from an automatic compaction, and not from a manual one', () => {
    const box = installed();
    for (const trigger of ['manual', 'auto']) {
      const session = box.session(trigger);
      session.did({ reply: 'Full.', tokens: 200_000 });
      session.fire('PreCompact', { trigger });
      expect(editAt(box, 170_000, 1_000_000, `after-${trigger}`)().includes('compaction is near')).toBe(
        trigger === 'auto',
      );
    }
  });

  test.each(['manual', 'auto'])('learns the same afterwards, from a %s one that the launcher answered', (trigger) => {
    const box = installed();
    const session = box.session();
    session.did({ reply: 'Full.', tokens: 200_000 });
    session.shell();
    session.fire('PreCompact', { trigger });
    expect(box.exists(`${box.state}/gates/session-1.compacted`)).toBe(true);
    const boundary = { type: 'system', subtype: 'compact_boundary', timestamp: new Date(Date.now() + 100) };
    fs.appendFileSync(session.transcript, `${JSON.stringify(boundary)}\n`);
    session.start('compact');
    expect(editAt(box, 170_000, 1_000_000, 'next')().includes('compaction is near')).toBe(trigger === 'auto');
    expect(editAt(box, 100_000, 1_000_000, 'smaller')()).toBe('');
  });

  test('keeps a point that it learned before the model was named', () => {
    const box = installed();
    const session = box.session();
    session.did({ reply: 'Full.', tokens: 200_000 });
    session.fire('PreCompact', { trigger: 'auto' });
    session.fire('SessionStart', { source: 'compact', model: 'named-late' });
    expect(editAt(box, 170_000, 1_000_000)()).toContain('compaction is near');
  });

  test('says nothing while nothing is unsaved, and comes again in the next cycle', () => {
    const box = installed();
    const session = box.session();
    session.start();
    session.did({ reply: 'Read a lot.', tokens: 170_000 });
    expect(session.shell('ls', '', 0, { context_window: { context_window_size: 200_000 } })).toBe('');
    expect(editAt(box, 170_000, 200_000)()).toContain('compaction is near');
    session.fire('PreCompact', { trigger: 'manual' });
    expect(editAt(box, 170_000, 200_000)()).toContain('compaction is near');
  });
});

test.each([
  ['Error: failed', 'Error: the build failed', false],
  ['timeout', 'timeout after 5 s', false],
  ["Cannot find module 'left-pad'", "Cannot find module 'right-pad'", false],
  ['TypeError: total is undefined at refund.js:12:3', 'TypeError: total is undefined\n  at src/refund.js:40:9', true],
  ['`EADDRINUSE`', 'listen EADDRINUSE :::3000', true],
])('the signature %j against the failure %j recalls a fix: %s', (signature, output, isRecalled) => {
  const box = installed();
  box.replace(`${NOTES}/problems.md`, 'ECONNREFUSED ledger:5544', signature);
  expect(box.session().shell('npm test', output, 1).includes('npm run ledger')).toBe(isRecalled);
});
