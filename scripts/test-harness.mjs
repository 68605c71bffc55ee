// Runs the tests of the real CLIs, with loopback as their only network. Arguments go to vitest.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliDecompressSync } from 'node:zlib';
import { execaSync } from 'execa';

const root = fileURLToPath(new URL('..', import.meta.url));
const clis = join(root, 'test/harness/clis');
const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

if (process.platform !== 'linux' || process.arch !== 'x64') {
  console.error('The harness tests need Linux x64, for unshare and for the pinned binaries.');
  process.exit(1);
}

const isInstalled = ([name, pin]) =>
  existsSync(join(clis, 'node_modules', name)) &&
  manifestOf(join(clis, 'node_modules', name)).version === pin.split('@').at(-1);
// Install scripts are skipped, since Grok's writes to the home folder.
if (!Object.entries(manifestOf(clis).dependencies).every(isInstalled))
  execaSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: clis, stdio: 'inherit' });

const grok = join(clis, 'node_modules/@xai-official/grok-linux-x64/bin/grok');
if (!existsSync(grok)) {
  writeFileSync(`${grok}.${process.pid}`, brotliDecompressSync(readFileSync(`${grok}.br`)), { mode: 0o755 });
  renameSync(`${grok}.${process.pid}`, grok);
}

const [uid, gid] = [process.getuid(), process.getgid()];
const loopbackUp = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
// An ordinary user becomes root only to bring loopback up, and then drops back: Codex keeps a folder in /tmp for each user id, and checks its owner.
const isolation =
  uid === 0 ? ['-n', ...loopbackUp] : ['-rn', ...loopbackUp, 'unshare', `--map-user=${uid}`, `--map-group=${gid}`];
const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project', 'harness'];
const { exitCode = 1 } = execaSync('unshare', [...isolation, ...vitest, ...process.argv.slice(2)], {
  cwd: root,
  stdio: 'inherit',
  reject: false,
});
process.exit(exitCode);
