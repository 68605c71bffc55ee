import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { verifyTask } from '../../lib/verify/verify.ts';
import { sandbox } from '../support/sandbox.ts';
import { byHand, started } from './in-process.ts';
import { append, edit, FERRY, filesIn, MAIN, taskIn, texts } from './support.ts';

function healthy() {
  const box = byHand();
  box.save();
  return box;
}

const summary = ({ severity, file, line, message }) => `${file}:${line} ${severity} ${message}`;
const findingsIn = (box) => verifyTask(taskIn(box)).map(summary);
const END = /$/;
const elevenPhases = Array.from({ length: 8 }, (_, at) => `## Phase ${at + 4}: More\n**Status:** pending\n`).join('');

// biome-ignore format: one rule a line
test.each([
  ['task_state.md', '## Goal', '## Aim', ':1 error has no "Goal" section'],
  ['task_state.md', /Show live.*/, 'TODO', ':6 error the goal is empty'],
  ['task_state.md', '\nactive', '\nnearly', ':10 error "nearly" is not a status'],
  ['task_state.md', END, '\n## Active Todos\n', ':38 error repeats the section "Active Todos"'],
  ['task_state.md', END, '\n## Completed Items (round 1)\n', ':38 warning splits the section "Completed Items"'],
  ['task_state.md', '- Get a sample of the feed', '- [x] parse the timetable feed.', ':14 error "Parse the timetable feed" is both active and completed (line 26)'],
  ['task_state.md', '[ ] Parse', '[x] Parse', ':14 warning "Parse the timetable feed" is ticked'],
  ['task_state.md', '- Get a', '- [ ] Get a', ':26 warning an unticked todo'],
  ['task_state.md', '\nactive', '\ncompleted', ':14 warning the task is completed with'],
  ['task_state.md', /Handle sailings.*/, '_(none)_', ':22 warning there is no next action'],
  ['task_state.md', END, 'more\n'.repeat(265), ':301 warning has 301 lines'],
  ['task_state.md', END, '\n## 2026-03-05 update\n', ':38 warning a dated section'],
  ['task_state.md', 'Phase 1: Read the feed', 'Phase 7: Launch', ':20 warning the current phase, "Phase 7: Launch", is not in plan.md'],
  ['task_state.md', 'Phase 1: Read the feed', 'Phase 1: Launch', ':20 warning the current phase is "Phase 1: Launch", but plan.md:3'],
  ['task_state.md', 'Phase 1: Read the feed', 'Phase 2', ':20 warning the current phase is pending'],
  ['task_state.md', '../docs/board.md', '/tmp/board.md', ':32 warning "/tmp/board.md" is in a temporary folder'],
  ['plan.md', 'pending', 'someday', ':7 warning Phase 2 has no valid status'],
  ['plan.md', /## Plan Registry[\s\S]*/, '', ':1 warning has no Plan Registry'],
  ['plan.md', 'docs/plans/kiosk.md', 'notes/kiosk.md', ':16 error "notes/kiosk.md" is outside the plan roots'],
  ['plan.md', 'docs/plans/kiosk.md', '.superpowers/sdd/a/progress.md', ':16 error ".superpowers/sdd/a/progress.md" is not a plan'],
  ['plan.md', '| in_progress |', '| maybe |', ':16 warning "docs/plans/kiosk.md" has no valid status'],
  ['snapshot.md', '## Blockers', '## Worries', ':1 warning has no "Blockers"'],
  ['snapshot.md', /^(# Snapshot.*\n)/, '$1## Blockers\n', ':18 error repeats the section "Blockers"'],
  ['snapshot.md', /Snapshot: .*/, 'Snapshot: 01/02/2026', ':1 warning has no "# Snapshot: YYYY-MM-DD HH:MM" title'],
  ['utils.md', 'service-api', 'feed', ':6 warning the resource has no known type'],
  ['utils.md', '| public |', '| |', ':6 warning the resource has no known sensitivity'],
  ['utils.md', '| R2 |', '| R1 |', ':7 error repeats an earlier resource id'],
  ['utils.md', 'none needed', 'curl | jq', ':6 warning the row has 9 cells for 8 columns'],
  ['utils.md', '/v2', '/v2?token=FAKE1234', ':6 error holds a credential (token in a URL)'],
  ['findings.md', END, '- 密码：Fake9876x\n', ':5 error holds a credential (password or key)'],
  ['problems.md', 'resolved', 'unsure', ':3 warning P001 has no valid status'],
  ['problems.md', /- Cause.*\n/, '', ':3 warning P001 has no Cause'],
  ['problems.md', /a night of.*/, 'TBD', ':3 warning P001 is resolved without'],
  ['problems.md', 'env=kiosk', 'the kiosk', ':3 warning P001 has a scope that recall cannot compare'],
  ['problems.md', /## P001[\s\S]*/, '$&$&', ':17 error repeats the id P001'],
])('%s with %s changed', (file, from, to, expected) => {
  const box = healthy();
  const { atime, mtime } = fs.statSync(box.path(`${FERRY}/snapshot.md`));
  edit(box, `${FERRY}/${file}`, from, to);
  fs.utimesSync(box.path(`${FERRY}/${file}`), atime, mtime);
  expect(findingsIn(box)).toEqual([expect.stringContaining(file + expected)]);
});

test('missing files weigh by their tier', () => {
  const box = healthy();
  edit(box, `${FERRY}/plan.md`, '## Plan Registry', `${elevenPhases}$&`);
  for (const file of ['snapshot', 'findings', 'progress', 'decisions', 'utils', 'problems'])
    fs.removeSync(box.path(`${FERRY}/${file}.md`));
  expect(findingsIn(box)).toEqual([
    'snapshot.md:1 error is missing',
    ...['findings', 'progress', 'decisions'].map((name) => `${name}.md:1 warning is missing`),
  ]);
});

test('what notes commonly hold is no finding', () => {
  const box = healthy();
  edit(box, `${FERRY}/plan.md`, 'pending', '✅ completed');
  edit(box, `${FERRY}/plan.md`, 'docs/plans/kiosk.md', '`rfcs/kiosk.md`');
  append(box, `${FERRY}/plan.md`, '\nPlan roots: specs/, rfcs\n');
  append(box, `${FERRY}/task_state.md`, '<!--\n## Goal\n-->\n```\n## Status\n```\n');
  edit(box, `${FERRY}/task_state.md`, '../docs/board.md', `${box.project}/docs/board.md`);
  box.save('--finding', 'The token: expired. The password is in $KIOSK_PASSWORD');
  expect(findingsIn(box)).toEqual([]);
});

test('a task kept in a temporary folder of its project is an error', () => {
  const box = sandbox();
  box.ok('init', '--goal', 'Ship the kiosk');
  fs.moveSync(box.path('.task-state'), box.path('.cache/.task-state'));
  expect(box.run('verify', { cwd: '.cache' }).stdout).toContain('error: the task is kept in ".cache/"');
});

test('a snapshot is judged by stated dates first, and by modification times within a day', () => {
  const box = byHand();
  const touch = (file, folder = FERRY, one = box) =>
    fs.utimesSync(one.path(`${folder}/${file}`), new Date(), new Date(Date.now() + 60_000));
  touch('decisions.md');
  expect(findingsIn(box)).toEqual([expect.stringMatching(/^snapshot.md:1 warning is \d+ days old$/)]);
  append(box, `${FERRY}/progress.md`, '\n## 2026-03-06: Later work\n');
  touch('snapshot.md');
  expect(findingsIn(box)).toContain('snapshot.md:1 warning is older than progress.md');

  const today = started();
  append(today, `${MAIN}/findings.md`, '\n- Added by hand\n');
  touch('findings.md', MAIN, today);
  expect(findingsIn(today)).toEqual(['snapshot.md:1 warning is older than findings.md']);
});

test('only errors exit 1, each finding has its fix, and nothing is written or echoed', () => {
  const box = sandbox({ fixture: 'mrs-by-hand' });
  expect(box.run('verify')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/snapshot.md:1: warning: .*\n {2}Run: carryover save\n/),
  });
  box.write(`${FERRY}/scratch.md`, 'Authorization: Bearer FAKE123456\n');
  const before = filesIn(box);
  const { exitCode, stdout } = box.run('verify');
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining('scratch.md:1: error: holds a credential')]);
  expect(stdout).not.toContain('FAKE');
  expect(filesIn(box)).toEqual(before);
});

test('a limit skips the credential scan of large files, and an unreadable file is an error', () => {
  const box = healthy();
  box.write(`${FERRY}/architecture.md`, `${'line\n'.repeat(1000)}password=Fake1234\n`);
  expect(verifyTask(taskIn(box), 4000)).toEqual([]);
  fs.symlinkSync('nowhere.md', box.path(`${FERRY}/blockers.md`));
  expect(findingsIn(box)).toEqual([
    'blockers.md:1 error is a link to nothing',
    expect.stringContaining('architecture.md:1001 error'),
  ]);
});

test("a problem's fields are judged as the reader reads them", () => {
  const box = healthy();
  const file = `${FERRY}/problems.md`;
  box.write(file, box.read(file).replace(/^- (\w[\w ]*):/gm, '1. __$1:__'));
  expect(texts(taskIn(box).details().problems.facts)[0]).toContain('P001 (resolved)');
  expect(taskIn(box).check()).toEqual([]);
});

test("hashes in the checkpoint that look like a password's label and value are no credential", () => {
  const box = started();
  const snapshot = `${MAIN}/snapshot.md`;
  box.write(snapshot, box.read(snapshot).replace('{"version":1,', '$&"lines":["1xh6lpw","anffua"],'));
  expect(box.read(snapshot)).toContain('anffua');
  expect(verifyTask(taskIn(box))).toEqual([]);
});
