// Gets each task's digests from the installed session-start hook, in a scratch home.
import { basename, dirname, join } from 'node:path';
import fs from 'fs-extra';
import { scratch } from '../../scripts/scratch.mjs';
import { modelText, transcriptText } from '../../test/support/payloads.mjs';
import { SAVED_AT } from './layouts.mjs';

const HARNESS = 'claude';
const SOURCE = 'src/app.js';

function writeAtSave(path, text) {
  fs.outputFileSync(path, text);
  fs.utimesSync(path, new Date(SAVED_AT), new Date(SAVED_AT));
}

/** Its one commit is older than the notes, and so is no drift. */
function startingRepository({ repository, git, run }) {
  const cwd = repository('start');
  const date = new Date(SAVED_AT - 60_000).toISOString();
  writeAtSave(join(cwd, SOURCE), 'export {};\n');
  git(cwd, 'add', '.');
  run({
    argv: ['git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', 'commit', '-qm', 'start'],
    cwd,
    env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  });
  return cwd;
}

function restore({ home, run, hook }, task, cwd, budgets) {
  const transcriptOf = (session) => join(dirname(cwd), `${session}.jsonl`);
  const fire = (event, session, fields) =>
    modelText(
      run(hook({ harness: HARNESS, event, cwd, session, transcript: transcriptOf(session), ...fields })).stdout,
    );
  for (const [file, text] of task.files) writeAtSave(join(cwd, file), text);

  const digests = (isSaved) =>
    budgets.map((budget) => {
      fs.outputJsonSync(join(home, '.config/carryover/config.json'), { budget });
      const digest = fire('SessionStart', `${basename(cwd)}-${isSaved}-${budget}`, { source: 'startup' });
      return { task, isSaved, budget, digest };
    });
  const ofSavedTask = digests(true);

  // A session takes a request, edits a file and ends without saving, which adds a recap and a drift warning.
  const earlier = `${basename(cwd)}-earlier`;
  fire('SessionStart', earlier, { source: 'startup' });
  fs.appendFileSync(join(cwd, SOURCE), '// changed\n');
  const steps = [{ request: task.request }, { edit: join(cwd, SOURCE) }, { reply: task.reply }];
  fs.writeFileSync(transcriptOf(earlier), transcriptText(HARNESS, steps));
  fire('SessionEnd', earlier, { reason: 'other' });
  return [...ofSavedTask, ...digests(false)];
}

/** `{task, isSaved, budget, digest}` for each task at each budget, as it was saved and after unsaved work. */
export function digestsOf(tasks, budgets, dist) {
  const box = scratch({ harnesses: [HARNESS], dist });
  try {
    const start = startingRepository(box);
    return tasks.flatMap((task, number) => {
      const folder = join(box.base, `project-${100 + number}`);
      fs.copySync(start, folder, { preserveTimestamps: true });
      return restore(box, task, folder, budgets);
    });
  } finally {
    fs.removeSync(box.base);
  }
}
