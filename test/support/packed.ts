import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { REPOSITORY, type sandbox } from './sandbox.ts';

type Box = ReturnType<typeof sandbox>;

/** A copy of the sources, uncommitted ones included, so that building it leaves the checkout's dist/ alone. */
export function copySources(box: Box): string {
  const copy = join(box.base, 'sources');
  const listed = execaSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: REPOSITORY,
  });
  for (const file of listed.stdout.split('\0').filter((name) => name && fs.existsSync(join(REPOSITORY, name))))
    fs.copySync(join(REPOSITORY, file), join(copy, file));
  return copy;
}

/** How this machine reaches its registry, for an npm that runs in a scratch home. */
export function registryAccess(): Record<string, string> {
  const network = Object.entries(process.env).filter(([name]) =>
    /^((https?|no)_proxy|node_extra_ca_certs|ssl_cert_file|npm_config_(cafile|(https_|no)?proxy))$/i.test(name),
  );
  const registry = execaSync('npm', ['config', 'get', 'registry']).stdout;
  return { ...Object.fromEntries(network), npm_config_registry: registry };
}

/** Runs `npm` or `npx` in the sandbox, and throws unless it succeeds. */
export function npm(box: Box, [program, ...args]: string[], { cwd = '.', env = {} } = {}): string {
  // The Node under test may have come without an npm of its own.
  const file = execaSync('sh', ['-c', `command -v ${program}`]).stdout;
  const quiet = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_update_notifier: 'false' };
  const PATH = `${box.env.PATH}:${dirname(file)}`;
  return execaSync(file, args, box.options({ cwd, env: { PATH, ...quiet, ...env }, reject: true })).stdout as string;
}

export function packTarball(box: Box): string {
  const sources = copySources(box);
  fs.symlinkSync(join(REPOSITORY, 'node_modules'), join(sources, 'node_modules'));
  const name = npm(box, ['npm', 'pack', '--silent', '--pack-destination', box.base], { cwd: sources });
  fs.removeSync(sources);
  return join(box.base, name);
}

/** Installs the packed tarball outside the checkout, with no network, and gives the path of its command. */
export function installPacked(box: Box): string {
  const prefix = join(box.base, 'prefix');
  npm(box, ['npm', 'install', '--global', '--offline', '--prefix', prefix, packTarball(box)]);
  return join(prefix, 'bin/carryover');
}
