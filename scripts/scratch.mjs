// A throwaway home with carryover freshly bundled and installed, for the demo and the benchmarks.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ALL_HARNESSES, hookCall } from '../test/support/payloads.mjs';

const REPOSITORY = fileURLToPath(new URL('..', import.meta.url));

/** Bundles `checkout`, unless `dist` is a bundle already. */
export function scratch({ harnesses = ALL_HARNESSES, checkout = REPOSITORY, dist = undefined } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'carryover-')));
  process.on('exit', () => rmSync(base, { recursive: true, force: true }));
  process.on('SIGINT', () => process.exit(130));
  const home = join(base, 'home');
  mkdirSync(home);
  const env = {
    HOME: home,
    TMPDIR: home,
    PATH: `${home}/.local/bin:${dirname(process.execPath)}:/usr/bin:/bin`,
    GIT_CONFIG_NOSYSTEM: '1',
  };

  /** Runs `[program, ...arguments]`, and throws if it exits with a code that is not expected. */
  function run({ argv: [program, ...args], cwd = base, input = '', env: more, codes = [0] }) {
    const result = spawnSync(program, args, { cwd, input, env: { ...env, ...more }, encoding: 'utf8', maxBuffer: 1e8 });
    if (!codes.includes(result.status))
      throw new Error(`${program} ${args.join(' ')} exited ${result.status}\n${result.stdout}${result.stderr}`);
    return result;
  }
  const git = (cwd, ...args) =>
    run({
      argv: ['git', '-c', 'user.name=demo', '-c', 'user.email=demo@example.invalid', '-c', 'gc.auto=0', ...args],
      cwd,
    });

  if (!dist) run({ argv: [process.execPath, join(checkout, 'scripts/bundle.mjs'), join(base, 'dist')] });
  run({
    argv: [
      process.execPath,
      join(dist ?? join(base, 'dist'), 'carryover.cjs'),
      'install',
      ...harnesses.map((name) => `--${name}`),
    ],
  });

  return {
    base,
    home,
    run,
    git,
    /** A new repository, holding a fixture if one is named. */
    repository(name, fixture) {
      const folder = join(base, name);
      mkdirSync(folder);
      git(folder, 'init', '-q', '-b', 'main');
      if (fixture) cpSync(join(REPOSITORY, 'fixtures', fixture), folder, { recursive: true });
      return folder;
    },
    /** What to `run` for one event: the installed command, as its harness starts it. */
    hook(event) {
      const { command, ...call } = hookCall({ home, ...event });
      return { argv: [event.harness === 'codex' ? 'bash' : 'sh', '-c', command], cwd: event.cwd, ...call };
    },
  };
}
