import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';

/** Makes a repository with one commit for sandboxes to copy, which is quicker than running git in each. */
export default function setup(project) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'carryover-repository-'));
  const env = { HOME: folder, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) => execaSync('git', args, { cwd: folder, env, extendEnv: false });
  fs.writeFileSync(join(folder, 'README.md'), 'A project.\n');
  git('init', '-q');
  git('symbolic-ref', 'HEAD', 'refs/heads/main');
  fs.emptyDirSync(join(folder, '.git/hooks'));
  git('add', '-A');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-qm', 'start');
  project.provide('repository', folder);
  return () => fs.removeSync(folder);
}
