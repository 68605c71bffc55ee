// Gets a task's digests from the installed session-start hook, in a scratch home.
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { hookCall, modelText, transcriptText } from '../../test/support/payloads.mjs';
import { SAVED_AT } from './layouts.mjs';

const HARNESS = 'claude';
const SOURCE = 'src/app.js';

function writeAtSave(path, text) {
  fs.outputFileSync(path, text);
  fs.utimesSync(path, new Date(SAVED_AT), new Date(SAVED_AT));
}

/** Installs the bundles of `dist` under `base`, and returns what restores one task there. */
function installIn(base, dist) {
  const [home, repository] = [join(base, 'home'), join(base, 'repository')];
  const commitDate = new Date(SAVED_AT - 60_000).toISOString();
  const env = {
    HOME: home,
    TMPDIR: base,
    TZ: 'UTC',
    PATH: `${home}/.local/bin:${dirname(process.execPath)}:/usr/bin:/bin`,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_DATE: commitDate,
    GIT_COMMITTER_DATE: commitDate,
  };
  const run = (program, args, cwd, options = {}) =>
    execaSync(program, args, { cwd, ...options, env: { ...env, ...options.env }, extendEnv: false }).stdout;
  fs.ensureDirSync(home);
  writeAtSave(join(repository, SOURCE), 'export {};\n');
  for (const command of ['init -q -b main', 'add .', 'commit -q -m start'])
    run('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', ...command.split(' ')], repository);
  run(process.execPath, [join(dist, 'carryover.cjs'), 'install', `--${HARNESS}`], home);

  return (task, number, budgets) => {
    const cwd = join(base, `project-${100 + number}`);
    const transcriptOf = (session) => `${cwd}-${session}.jsonl`;
    const fire = (event, session, fields) => {
      const ids = { session: `${number}-${session}`, transcript: transcriptOf(session) };
      const { command, ...options } = hookCall({ home, harness: HARNESS, event, cwd, ...ids, ...fields });
      return modelText(run('sh', ['-c', command], cwd, options));
    };
    fs.copySync(repository, cwd, { preserveTimestamps: true });
    for (const [file, text] of task.files) writeAtSave(join(cwd, file), text);

    // A session takes a request, edits a file and ends without saving, so each digest also carries a drift warning.
    fire('SessionStart', 'earlier', { source: 'startup' });
    fs.appendFileSync(join(cwd, SOURCE), '// changed\n');
    const steps = [{ request: task.request }, { edit: join(cwd, SOURCE) }, { reply: task.reply }];
    fs.writeFileSync(transcriptOf('earlier'), transcriptText(HARNESS, steps));
    fire('SessionEnd', 'earlier', { reason: 'other' });

    return budgets.map((budget) => {
      fs.outputJsonSync(join(home, '.config/carryover/config.json'), { budget });
      return { task, budget, digest: fire('SessionStart', `at-${budget}`, { source: 'startup' }) };
    });
  };
}

/** `{task, budget, digest}` for each task at each budget. */
export function digestsOf(dist, tasks, budgets) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'recovery-')));
  try {
    const restore = installIn(base, dist);
    return tasks.flatMap((task, number) => restore(task, number, budgets));
  } finally {
    fs.removeSync(base);
  }
}
